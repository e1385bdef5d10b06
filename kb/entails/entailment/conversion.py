"""Convert a DeBERTa-v3 classifier from safetensors to a quantized ONNX graph (He, Gao and Chen, ICLR 2023).

The graph reads one sequence. It differs from a traced export in three ways that save time and do not change
the logits: the projections of the relative position embeddings are constants, only the relative positions
that occur in the sequence are scored, and the last layer is evaluated for the first token alone.
Word embeddings stay outside the graph, in an array that every process maps.

Plain dynamic quantization loses accuracy to a few very large activations. Weights and activations are
therefore multiplied by the same Hadamard matrix first, which spreads those outliers and leaves the product
unchanged (Ashkboos et al., "QuaRot", NeurIPS 2024), and each token has its own scale.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from scipy.linalg import hadamard

from entails.entailment.download import EMBEDDINGS_FILE, GRAPH_FILE

_ROTATION_SIZE = 128
_SIGNS = np.random.RandomState(0).choice([-1, 1], (_ROTATION_SIZE, 1))
_ROTATION = (_SIGNS * hadamard(_ROTATION_SIZE) / np.sqrt(_ROTATION_SIZE)).astype(np.float32)
_MAX_WEIGHT_CODE = 63
"""Weights have 7 bits, because AVX2 sums two 8-bit products in a saturating 16-bit integer."""
_CONTRIB_DOMAIN = "com.microsoft"

type Floats = NDArray[np.float32]


class GraphBuilder:
    def __init__(self, config: dict[str, Any], weights: dict[str, Floats], quantize: bool) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[TensorProto] = []
        self._weights, self._quantize = weights, quantize
        self._rotated: dict[str, tuple[str, str]] = {}
        self._epsilon: float = config["layer_norm_eps"]
        self._head_count: int = config["num_attention_heads"]
        self._head_size: int = config["hidden_size"] // self._head_count

    def add_node(
        self, operator: str, *inputs: str | NDArray[Any], domain: str = "", **attributes: Any
    ) -> str:
        """Append a node and return the name of its output. An array in `inputs` becomes a constant."""
        names = [value if isinstance(value, str) else self._add_constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _add_constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def get_parameters(self, module: str) -> tuple[Floats, Floats]:
        return self._weights[f"{module}.weight"], self._weights[f"{module}.bias"]

    def add_exact_linear(self, states: str, module: str) -> str:
        weight, bias = self.get_parameters(module)
        return self.add_node("Add", self.add_node("MatMul", states, weight.T), bias)

    def add_linear(self, states: str, module: str) -> str:
        if not self._quantize:
            return self.add_exact_linear(states, module)
        weight, bias = self.get_parameters(module)
        rotated = (weight.reshape(-1, _ROTATION_SIZE) @ _ROTATION).reshape(weight.shape)
        scales = np.maximum(np.abs(rotated).max(axis=1), 1e-12) / _MAX_WEIGHT_CODE
        codes = np.rint(rotated.T / scales).astype(np.int8)
        scaled, peaks = self._rotate_activations(states, weight.shape[1])
        product = self.add_node("DynamicQuantizeMatMul", scaled, codes, scales, domain=_CONTRIB_DOMAIN)
        return self.add_node("Add", self.add_node("Mul", product, peaks), bias)

    def _rotate_activations(self, states: str, width: int) -> tuple[str, str]:
        """Return `states` rotated and divided by each token's largest magnitude, and those magnitudes."""
        if states not in self._rotated:
            blocks = self.add_node("Reshape", states, np.array([-1, _ROTATION_SIZE]))
            rotated = self.add_node(
                "Reshape", self.add_node("MatMul", blocks, _ROTATION), np.array([-1, width])
            )
            peaks = self.add_node("ReduceMax", self.add_node("Abs", rotated), np.array([1]))
            self._rotated[states] = self.add_node("Div", rotated, peaks), peaks
        return self._rotated[states]

    def add_normalization(self, states: str, module: str) -> str:
        return self.add_node(
            "LayerNormalization", states, *self.get_parameters(module), epsilon=self._epsilon
        )

    def select_first(self, tensor: str, axis: int) -> str:
        return self.add_node("Slice", tensor, np.array([0]), np.array([1]), np.array([axis]))

    def split_heads(self, states: str) -> str:
        shape = np.array([-1, self._head_count, self._head_size])
        return self.add_node("Transpose", self.add_node("Reshape", states, shape), perm=[1, 0, 2])

    def _score_positions(self, heads: str, module: str, indices: str) -> str:
        """Multiply `heads` by the relative position embeddings, as `module` projects them."""
        weight, bias = self.get_parameters(module)
        projected = _normalize_positions(self._weights, self._epsilon) @ weight.T + bias
        table = projected.reshape(-1, self._head_count, self._head_size).transpose(1, 2, 0)
        window = self.add_node("Slice", table, "position_start", "position_end", np.array([2]))
        return self.add_node("GatherElements", self.add_node("MatMul", heads, window), indices, axis=2)

    def add_layer(self, states: str, layer: str, indices: tuple[str, str], first_token_only: bool) -> str:
        """Add disentangled attention and the feed-forward block. `indices` are for queries and for keys."""
        query_indices, key_indices = indices
        query, key, value = (f"{layer}.attention.self.{name}_proj" for name in ("query", "key", "value"))
        keys, values = (self.split_heads(self.add_linear(states, module)) for module in (key, value))
        if first_token_only:
            states = self.select_first(states, 0)
            query_indices, key_indices = (
                self.select_first(query_indices, 1),
                self.select_first(key_indices, 2),
            )
        queries = self.split_heads(self.add_linear(states, query))
        scores = self.add_node(
            "Sum",
            self.add_node("FusedMatMul", queries, keys, domain=_CONTRIB_DOMAIN, transB=1),
            self._score_positions(queries, key, query_indices),
            self.add_node("Transpose", self._score_positions(keys, query, key_indices), perm=[0, 2, 1]),
        )
        scaled = self.add_node("Mul", scores, np.array([(3 * self._head_size) ** -0.5], np.float32))
        attended = self.add_node("MatMul", self.add_node("Softmax", scaled, axis=2), values)
        merged = self.add_node(
            "Reshape",
            self.add_node("Transpose", attended, perm=[1, 0, 2]),
            np.array([-1, self._head_count * self._head_size]),
        )
        states = self.add_output(merged, states, f"{layer}.attention.output")
        expanded = self.add_node("Gelu", self.add_linear(states, f"{layer}.intermediate.dense"))
        return self.add_output(expanded, states, f"{layer}.output")

    def add_output(self, states: str, residual: str, module: str) -> str:
        total = self.add_node("Add", self.add_linear(states, f"{module}.dense"), residual)
        return self.add_normalization(total, f"{module}.LayerNorm")

    def save_model(
        self, inputs: list[onnx.ValueInfoProto], outputs: list[onnx.ValueInfoProto], output_directory: Path
    ) -> None:
        model = helper.make_model(
            helper.make_graph(self.nodes, "classifier", inputs, outputs, self.initializers),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB_DOMAIN, 1)],
            ir_version=10,
        )
        onnx.save_model(
            model, output_directory / GRAPH_FILE, save_as_external_data=True, location="weights.bin"
        )


def _normalize_positions(weights: dict[str, Floats], epsilon: float) -> Floats:
    table = weights["deberta.encoder.rel_embeddings.weight"]
    table = (table - table.mean(axis=1, keepdims=True)) / np.sqrt(table.var(axis=1, keepdims=True) + epsilon)
    return table * weights["deberta.encoder.LayerNorm.weight"] + weights["deberta.encoder.LayerNorm.bias"]


def convert_model(
    config_path: Path, weights_path: Path, output_directory: Path, quantize: bool = True
) -> None:
    """Write `GRAPH_FILE` and `EMBEDDINGS_FILE`. The logits are entailment, neutral and contradiction."""
    config = json.loads(config_path.read_bytes())
    stored = load_file(weights_path)
    embeddings = stored.pop("deberta.embeddings.word_embeddings.weight")
    np.save(output_directory / EMBEDDINGS_FILE, embeddings.astype(np.float16, copy=False))
    weights = {name: array.astype(np.float32, copy=False) for name, array in stored.items()}

    builder = GraphBuilder(config, weights, quantize)
    head_count, layer_count = config["num_attention_heads"], config["num_hidden_layers"]
    query_indices = builder.add_node("Expand", "positions", np.array([head_count, 1, 1]))
    indices = query_indices, builder.add_node("Transpose", query_indices, perm=[0, 2, 1])
    states = builder.add_normalization("embeddings", "deberta.embeddings.LayerNorm")
    for index in range(layer_count):
        states = builder.add_layer(
            states, f"deberta.encoder.layer.{index}", indices, index == layer_count - 1
        )
    pooled = builder.add_node("Gelu", builder.add_exact_linear(states, "pooler.dense"))
    label_order = np.array([config["label2id"][name] for name in ("entailment", "neutral", "contradiction")])
    logits = builder.add_node("Gather", builder.add_exact_linear(pooled, "classifier"), label_order, axis=1)

    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["length", config["hidden_size"]]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["length", "length"]),
        helper.make_tensor_value_info("position_start", TensorProto.INT64, [1]),
        helper.make_tensor_value_info("position_end", TensorProto.INT64, [1]),
    ]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, 3])]
    builder.save_model(inputs, outputs, output_directory)
