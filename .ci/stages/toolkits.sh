# Run a few models of two toolkits on this library and on Paddle; with THOROUGH=1, all of all five.
# The toolkits' pins conflict, and some have no wheels for this Python. So each has an environment
# of its own over CI's, with only what its imports need.
shared=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 # one is in a huggingface_hub that PaddleNLP's replaces
unset PYTHONDONTWRITEBYTECODE # or each process spends most of its time compiling

# check MODULE PACKAGE REQUIREMENT...
check() {
    local venv=$SCRATCH/$1
    python -m venv --without-pip "$venv"
    echo "$shared" >"$(echo "$venv"/lib/python*/site-packages)/ci.pth"
    local install=("$venv/bin/python" -m pip install --quiet --no-compile --no-warn-conflicts)
    "${install[@]}" "${@:3}"
    "${install[@]}" --no-deps "$2"
    "$venv/bin/python" -m pytest --quiet "tests/toolkits/test_toolkits.py::test_models[$1]"
}

check paddlex paddlex==3.7.2 aistudio-sdk chardet colorlog modelscope pandas prettytable \
    py-cpuinfo pydantic ruamel.yaml ujson ${THOROUGH:+opencv-contrib-python pyclipper pypdfium2}
check paddleseg paddleseg==2.8.0 prettytable scikit-learn visualdl
[[ ${THOROUGH:-} ]] || exit 0

check ppdet paddledet==2.6.0 'numpy<2.4' pyclipper pycocotools scikit-learn 'setuptools<80' \
    shapely terminaltables typeguard visualdl
check paddlenlp paddlenlp==3.0.0b4 aistudio-sdk==0.2.6 colorama colorlog datasets fastapi \
    'huggingface_hub<1' jieba omegaconf regex rich sentencepiece seqeval tiktoken \
    'tokenizers<0.22' uvicorn visualdl
check paddlespeech paddlespeech==1.5.0 braceexpand colorlog editdistance ffmpeg-python ffmpy \
    flatten-dict g2p-en g2pM h5py hyperpyyaml inflect jieba jsonlines kaldiio librosa loguru \
    opencc-python-reimplemented pathos praatio prettytable pyloudnorm pypinyin pypinyin-dict \
    pyworld resampy rich 'setuptools<80' textgrid timer ToJyutping typeguard visualdl yacs
