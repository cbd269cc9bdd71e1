"""PaddleNLP's encoders, and its language models through `generate`."""

import inspect

import paddle
from paddlenlp import transformers

from . import IS_PADDLE, floats, integers, pretrained

# Each family has its own words for these sizes.
SIZES = {
    256: "vocab_size padded_vocab_size",
    32: "hidden_size word_embed_proj_dim d_model n_embd embedding_size pooler_hidden_size",
    64: "intermediate_size ffn_hidden_size d_ff encoder_ffn_dim decoder_ffn_dim d_inner",
    2: """num_hidden_layers num_layers n_layer num_encoder_layers num_decoder_layers
        encoder_layers decoder_layers num_key_value_heads""",
    4: """num_attention_heads num_heads n_head encoder_attention_heads decoder_attention_heads
        num_encoder_attention_heads num_decoder_attention_heads""",
    8: "d_kv kv_channels head_dim rotary_dim d_head",
    0: "pad_token_id decoder_start_token_id",
    1: "bos_token_id",
    3: "eos_token_id",
}


def small(name, folder, safe_serialization=False, **settings):
    kind = getattr(transformers, name)
    accepted = inspect.signature(kind.config_class).parameters
    sizes = {
        word: size for size, words in SIZES.items() for word in words.split() if word in accepted
    }
    config = kind.config_class(**sizes | settings)
    return pretrained(kind, config, folder, safe_serialization=safe_serialization)


def encoder(name, **settings):
    def run(folder):
        tokens = integers(200, 2, 8)
        tokens[1, 6:] = 0
        return small(name, folder, **settings)(tokens)

    return run


def generator(name, search=None, **settings):
    def run(folder):
        model = small(name, folder, **settings)
        options = search or {"decode_strategy": "greedy_search"}
        tokens = integers(200, 2, 6)
        return model.generate(
            tokens, attention_mask=paddle.ones_like(tokens), max_new_tokens=4, **options
        )

    return run


def narrow_weights(folder):
    """Large models are published in bfloat16, for which Paddle has few kernels on the CPU."""
    outputs = []
    for is_safetensors in False, True:
        path = folder / str(is_safetensors)
        if IS_PADDLE:
            model = small("Qwen2ForCausalLM", path.with_suffix(".wide"))
            model.to(dtype="bfloat16")
            model.save_pretrained(str(path), safe_serialization=is_safetensors)
        model = transformers.AutoModelForCausalLM.from_pretrained(str(path), dtype="float32")
        outputs.append(model.eval()(integers(200, 2, 6)))
    return outputs


def clip(folder):
    tower = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
    }
    model = small(
        "CLIPModel",
        folder,
        text_config=tower | {"vocab_size": 256},
        vision_config=tower | {"image_size": 32, "patch_size": 8},
    )
    return model(integers(200, 2, 6), floats(2, 3, 32, 32), return_dict=False)[:4]


def layout(folder):
    boxes = paddle.sort(integers(900, 2, 8, 4))
    return small("LayoutLMModel", folder)(integers(200, 2, 8), boxes)


ENCODERS = """Albert Bert ConvBert Deberta DebertaV2 DistilBert Electra Ernie ErnieCtm ErnieGram
ErnieM FNet GAUAlpha MegatronBert MobileBert MPNet Nystromformer PPMiniLM Roberta RoFormer
RoFormerv2 Skep SqueezeBert TinyBert XLMRoberta XLNet"""
DECODERS = "Bloom ChatGLMv2 CodeGen Gemma GPT GPTJ Llama Mamba Mistral OPT Qwen2 RW"
TRANSLATORS = "Bart MBart MT5 Pegasus"

CASES = {
    **{name: encoder(f"{name}Model") for name in ENCODERS.split()},
    **{name: generator(f"{name}ForCausalLM") for name in DECODERS.split()},
    **{name: generator(f"{name}ForConditionalGeneration") for name in TRANSLATORS.split()},
    "NeZha": encoder("NeZhaModel", use_relative_position=True),
    "QWen": generator("QWenForCausalLM", seq_length=64),
    "T5": generator("T5ForConditionalGeneration", decoder_start_token_id=0),
    "Ernie-classifier": encoder("ErnieForSequenceClassification"),
    "Bert-masked": encoder("BertForMaskedLM"),
    "UIE": encoder("UIE"),
    "BigBird": encoder("BigBirdModel", attention_type="default_attention"),
    "GPT-beams": generator("GPTForCausalLM", {"decode_strategy": "beam_search", "num_beams": 3}),
    "Llama-sampling": generator(
        "LlamaForCausalLM",
        {"decode_strategy": "sampling", "top_k": 1, "top_p": 0.9, "repetition_penalty": 1.2},
    ),
    "Qwen2-safetensors": generator("Qwen2ForCausalLM", safe_serialization=True),
    "Qwen2-bfloat16": narrow_weights,
    "CLIP": clip,
    "LayoutLM": layout,
}
