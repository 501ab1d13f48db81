"""Fetch and export the real models that `real_models.py` diagnoses.

Needs torch, transformers, onnxscript and huggingface_hub, which the project itself does not:

    python benchmarks/export_real_models.py FOLDER
"""

import shutil
import sys
from pathlib import Path

import torch
import transformers
from huggingface_hub import hf_hub_download

PUBLISHED = {
    "minilm": ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
    "minilm_quantized": ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"),
    "piper": ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
    "kokoro": ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"),
}


class FirstOutput(torch.nn.Module):
    def __init__(self, model: torch.nn.Module, names: list[str], **fixed: object) -> None:
        super().__init__()
        self.model, self.names, self.fixed = model.eval(), names, fixed

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.model(**dict(zip(self.names, inputs, strict=True)), **self.fixed)[0]


def export(path: Path, model: torch.nn.Module, inputs: dict, *, dynamo: bool, **fixed) -> None:
    """`inputs` maps each name to an example and its dynamic axes."""
    axes = {name: dynamic for name, (_, dynamic) in inputs.items()}
    options = {"dynamic_shapes": (tuple(axes.values()),)} if dynamo else {"dynamic_axes": axes}
    torch.onnx.export(
        FirstOutput(model, list(inputs), **fixed).eval(),
        tuple(example for example, _ in inputs.values()),
        path,
        input_names=list(inputs),
        opset_version=18,
        dynamo=dynamo,
        **options,
    )


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in PUBLISHED.items():
        shutil.copyfile(hf_hub_download(*source), folder / f"{name}.onnx")

    ids = (torch.ones(2, 16, dtype=torch.long), {0: "batch", 1: "sequence"})
    text = {"input_ids": ids, "attention_mask": (ids[0].clone(), ids[1])}
    bert = transformers.AutoModel.from_pretrained("google-bert/bert-base-uncased")
    types = (ids[0].clone(), ids[1])
    export(folder / "bert.onnx", bert, {**text, "token_type_ids": types}, dynamo=False)

    resnet = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
    image = (torch.rand(2, 3, 224, 224), {0: "batch", 2: "height", 3: "width"})
    export(folder / "resnet.onnx", resnet, {"pixel_values": image}, dynamo=False)

    gpt2 = transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
    export(folder / "gpt2.onnx", gpt2, text, dynamo=True, use_cache=False)

    whisper = transformers.AutoModel.from_pretrained("openai/whisper-tiny")
    # Every axis is declared dynamic, as optimum does, though only 80 by 3000 can run.
    audio = (torch.rand(2, 80, 3000), {0: "batch", 1: "feature_size", 2: "frames"})
    export(
        folder / "whisper_encoder.onnx", whisper.encoder, {"input_features": audio}, dynamo=False
    )
    speech = {"input_features": (audio[0], {0: "batch"}), "decoder_input_ids": ids}
    export(folder / "whisper.onnx", whisper, speech, dynamo=True, use_cache=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
