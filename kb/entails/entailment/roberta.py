"""Converts a RoBERTa question-answering model from safetensors to a quantized ONNX graph (Liu et al. 2019).

The graph reads the word embeddings of one sequence, and returns each token's start and end logit.
"""

import json
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from entails.entailment.conversion import GraphBuilder
from entails.entailment.download import EMBEDDINGS_FILE


def convert_model(config_path: Path, weights_path: Path, output_directory: Path) -> None:
    """Write the graph and the word embeddings into `output_directory`."""
    config, weights = json.loads(config_path.read_bytes()), load_file(weights_path)
    word_embeddings = weights["roberta.embeddings.word_embeddings.weight"]
    np.save(output_directory / EMBEDDINGS_FILE, word_embeddings.astype(np.float16))
    # RoBERTa's positions start after the padding index, and every token has type 0.
    positions = weights["roberta.embeddings.position_embeddings.weight"][config["pad_token_id"] + 1 :]
    positions = positions + weights["roberta.embeddings.token_type_embeddings.weight"][0]

    builder = GraphBuilder(config, weights, quantize=True)
    window = builder.add_node(
        "Slice", positions, np.array([0]), builder.add_node("Shape", "embeddings", end=1)
    )
    states = builder.add_normalization(
        builder.add_node("Add", "embeddings", window), "roberta.embeddings.LayerNorm"
    )
    for index in range(config["num_hidden_layers"]):
        states = _add_layer(
            builder,
            states,
            f"roberta.encoder.layer.{index}",
            config["hidden_size"],
            config["num_attention_heads"],
        )
    logits = builder.add_exact_linear(states, "qa_outputs")
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["length", config["hidden_size"]])
    ]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["length", 2])]
    builder.save_model(inputs, outputs, output_directory)


def _add_layer(builder: GraphBuilder, states: str, layer: str, hidden_size: int, head_count: int) -> str:
    queries, keys, values = (
        builder.split_heads(builder.add_linear(states, f"{layer}.attention.self.{name}"))
        for name in ("query", "key", "value")
    )
    scores = builder.add_node("MatMul", queries, builder.add_node("Transpose", keys, perm=[0, 2, 1]))
    scaled = builder.add_node("Mul", scores, np.array([(hidden_size / head_count) ** -0.5], np.float32))
    attended = builder.add_node("MatMul", builder.add_node("Softmax", scaled, axis=2), values)
    merged = builder.add_node(
        "Reshape", builder.add_node("Transpose", attended, perm=[1, 0, 2]), np.array([-1, hidden_size])
    )
    states = builder.add_output(merged, states, f"{layer}.attention.output")
    expanded = builder.add_node("Gelu", builder.add_linear(states, f"{layer}.intermediate.dense"))
    return builder.add_output(expanded, states, f"{layer}.output")
