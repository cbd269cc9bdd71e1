"""PaddleSpeech's speaker models, vocoders, voices and classifiers."""

import paddle
from paddlespeech.audio.compliance import kaldi
from paddlespeech.cls.models.panns import panns
from paddlespeech.kws.models import mdtc
from paddlespeech.t2s import models as voices
from paddlespeech.t2s.models.vits.generator import VITSGenerator
from paddlespeech.t2s.modules.losses import MelSpectrogram
from paddlespeech.vector.models import ecapa_tdnn, lstm_speaker_encoder

from . import floats, integers, with_weights


def case(build, call):
    return lambda folder: call(with_weights(build(), folder))


def vocoder(kind, **options):
    def call(model):
        before = model.inference(floats(6, 80))
        model.remove_weight_norm()
        return before, model.inference(floats(6, 80))

    return case(lambda: kind(**options), call)


def fastspeech(kind):
    sizes = {
        "adim": 32,
        "elayers": 1,
        "dlayers": 1,
        "eunits": 32,
        "dunits": 32,
        "postnet_chans": 16,
    }
    layers = {
        "conformer_pos_enc_layer_type": "rel_pos",
        "conformer_self_attn_layer_type": "rel_selfattn",
    }

    def call(model):
        model.duration_predictor.linear.bias.fill_(2.0)  # or random weights give no frames
        return model.inference(integers(38, 7))

    kinds = {"encoder_type": kind, "decoder_type": kind}
    return case(lambda: voices.FastSpeech2(40, 20, **kinds, **sizes, **layers), call)


CASES = {
    "ECAPA-TDNN": case(
        lambda: ecapa_tdnn.EcapaTdnn(20, 16, channels=[32, 32, 32, 32, 96]),
        lambda model: model(floats(2, 20, 30), paddle.to_tensor([1.0, 0.7])),
    ),
    "GE2E": case(
        lambda: lstm_speaker_encoder.LSTMSpeakerEncoder(20, 2, 32, 16),
        lambda model: model.embed_utterance(floats(3, 10, 20)),
    ),
    "HiFiGAN": vocoder(voices.HiFiGANGenerator, channels=32),
    "HiFiGAN-iSTFT": vocoder(
        voices.HiFiGANGenerator,
        channels=32,
        use_istft=True,
        upsample_scales=[5, 5, 4, 3],
        upsample_kernel_sizes=[10, 10, 8, 6],
    ),
    "MelGAN": vocoder(voices.MelGANGenerator, channels=32, upsample_scales=[4, 4]),
    "MultiBandMelGAN": vocoder(
        voices.MelGANGenerator, channels=32, out_channels=4, upsample_scales=[5, 3]
    ),
    "ParallelWaveGAN": case(
        lambda: voices.PWGGenerator(layers=6),
        lambda model: model(floats(1, 1, 512), floats(1, 80, 6)),
    ),
    "WaveFlow": case(
        lambda: voices.ConditionalWaveFlow([4, 4], 2, 8, 8, 8, 20, [3, 3]),
        lambda model: model(floats(1, 64), floats(1, 20, 6)),
    ),
    "FastSpeech2": fastspeech("transformer"),
    "FastSpeech2-conformer": fastspeech("conformer"),
    "SpeedySpeech": case(
        lambda: voices.SpeedySpeech(40),
        lambda model: model.inference(integers(38, 7), durations=paddle.full([1, 7], 2, "int64")),
    ),
    "Tacotron2": case(
        lambda: voices.Tacotron2(
            40,
            20,
            embed_dim=16,
            eunits=16,
            econv_chans=16,
            adim=16,
            dunits=16,
            postnet_chans=16,
            dropout_rate=0.0,
            prenet_layers=0,
        ),
        lambda model: model.inference(integers(38, 5), maxlenratio=1.0, minlenratio=1.0),
    ),
    "VITS": case(
        lambda: VITSGenerator(
            40,
            33,
            16,
            text_encoder_blocks=1,
            decoder_channels=32,
            posterior_encoder_layers=2,
            flow_flows=2,
        ),
        lambda model: model.inference(
            integers(38, 1, 6), paddle.to_tensor([6]), noise_scale=0.0, noise_scale_dur=0.0
        ),
    ),
    "PANNs": case(panns.CNN6, lambda model: model(floats(1, 1, 32, 64))),
    "MDTC": case(lambda: mdtc.MDTC(2, 2, 20, 16, 5), lambda model: model(floats(1, 30, 20))),
    "fbank": lambda folder: [each(floats(1, 2000)) for each in (kaldi.fbank, kaldi.mfcc)],
    "MelSpectrogram": lambda folder: MelSpectrogram()(floats(1, 4000)),
}
