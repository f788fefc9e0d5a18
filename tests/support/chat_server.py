"""A real chat server: llama.cpp with a small SmolLM2, on loopback.

`python -m tests.support.chat_server` fetches the model. With a size such as `1.7B`, it serves that
one for trials by hand.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import gguf
import httpx
import numpy
from huggingface_hub import snapshot_download

from tests.support.processes import free_port
from tests.support.programs import CACHE, program
from tests.support.waiting import wait_until

SMALLEST = "135M"
CONTEXT_TOKENS = 4096
MODEL_NAME = "smollm2"

_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def model_file(size=SMALLEST):
    """The quantized model, which is downloaded and converted once."""
    path = CACHE / "models" / f"smollm2-{size}.gguf"
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as name:
        folder = Path(name)
        repository = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
        snapshot_download(repository, allow_patterns=_FILES, local_dir=folder)
        full, quantized = folder / "full.gguf", folder / "quantized.gguf"
        _convert(folder, full)
        quantize = [program("llama-quantize"), full, quantized, "Q8_0", "1"]
        subprocess.run(quantize, check=True, capture_output=True)
        quantized.replace(path)
    return path


@contextmanager
def chat_server(log, size=SMALLEST):
    """Gives the base URL. Sampling is greedy, so a prompt always gets the same reply."""
    port = free_port()
    command = [
        *(program("llama-server"), "--model", model_file(size), "--alias", MODEL_NAME),
        *("--host", "127.0.0.1", "--port", str(port), "--offline", "--no-webui"),
        *("--ctx-size", str(CONTEXT_TOKENS), "--parallel", "1", "--threads", "1", "--temp", "0"),
    ]
    url = f"http://127.0.0.1:{port}/v1"
    # MKL would otherwise take every core from the other tests.
    environment = os.environ | {"MKL_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=log, stderr=log, env=environment) as server:
        try:
            wait_until(lambda: server.poll() is not None or _is_ready(url))
            assert server.poll() is None, "llama-server ended; see its log"
            yield url
        finally:
            server.kill()


def _is_ready(url):
    try:
        return httpx.get(f"{url}/health").is_success
    except httpx.TransportError:
        return False


def _convert(folder, target):
    """conda-forge's llama.cpp has no converter, and upstream's needs PyTorch."""
    config, tokenizer, chat = (json.loads((folder / name).read_bytes()) for name in _FILES[:3])
    writer = gguf.GGUFWriter(target, "llama", use_temp_file=True)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])
    _add_tokenizer(writer, tokenizer)
    _add_tensors(writer, folder / "model.safetensors", config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, tokenizer):
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(ids, key=ids.get)
    types = {each["content"]: gguf.TokenType.CONTROL for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])


def _add_tensors(writer, path, config):
    """NumPy has no bfloat16, so the weights are moved as 16-bit integers."""
    file = numpy.memmap(path, numpy.uint8, "r")
    [header_size] = struct.unpack("<Q", file[:8])
    header, data = json.loads(bytes(file[8 : 8 + header_size])), file[8 + header_size :]
    header.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, entry in header.items():
        assert entry["dtype"] == "BF16", name
        bits = numpy.asarray(data[slice(*entry["data_offsets"])]).view(numpy.uint16)
        bits = bits.reshape(entry["shape"])
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp's rotary embedding pairs adjacent rows, not the two halves of a head.
            bits = bits.reshape(count, 2, -1, bits.shape[1]).swapaxes(1, 2).reshape(bits.shape)
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if bits.ndim == 1:
            writer.add_tensor(gguf_name, (bits.astype(numpy.uint32) << 16).view(numpy.float32))
        else:
            bfloat16 = gguf.GGMLQuantizationType.BF16
            writer.add_tensor(gguf_name, bits.view(numpy.uint8), raw_dtype=bfloat16)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        model_file()
    else:
        with chat_server(sys.stderr, sys.argv[1]) as base_url:
            input(f"OPENAI_BASE_URL={base_url} serves openai/{MODEL_NAME}. Enter stops it.\n")
