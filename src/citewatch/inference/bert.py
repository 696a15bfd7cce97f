"""The graph of BERT, RoBERTa and XLM-RoBERTa with a head that classifies or marks an answer, or with none."""

from typing import Any

from onnx import ModelProto

from citewatch.inference.folder import is_embedder, is_reader
from citewatch.inference.graph import Graph, Weights


def build(config: dict[str, Any], weights: Weights, *, int8: bool = True) -> ModelProto:
    if config.get("hidden_act", "gelu") != "gelu":
        raise ValueError(f"its activation is {config['hidden_act']}, and only gelu is supported")
    if config.get("position_embedding_type", "absolute") != "absolute":
        raise ValueError("only absolute position embeddings are supported")
    graph = Graph(weights, int8=int8)
    is_bert = config["model_type"] == "bert"
    base = "" if is_embedder(config) else "bert." if is_bert else "roberta."
    classifies = not (is_reader(config) or is_embedder(config))
    # RoBERTa numbers its positions from just after the padding token's id.
    x = _embeddings(graph, config, f"{base}embeddings", 0 if is_bert else config["pad_token_id"] + 1)
    layers = config["num_hidden_layers"]
    for number in range(layers):
        # A classifier's head reads the first token alone, so the last layer computes no other.
        wanted = _first_token(graph, x) if number == layers - 1 and classifies else x
        x = _layer(graph, config, f"{base}encoder.layer.{number}", wanted, x)
    if is_embedder(config):
        return graph.model(graph.op("LpNormalization", graph.op("ReduceMean", x, axes=[1], keepdims=0)))
    if is_reader(config):
        return graph.model(graph.linear(x, "qa_outputs", exact=True))
    dense, out = (
        ("bert.pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
    )
    pooled = graph.op("Tanh", graph.linear(x, dense, exact=True))
    return graph.model(graph.linear(pooled, out, exact=True))


def _embeddings(graph: Graph, config: dict[str, Any], name: str, first_position: int) -> str:
    table = graph.constant(graph.weight(f"{name}.position_embeddings.weight")[first_position:])
    positions = graph.op("Slice", table, graph.integers(0), graph.op("Shape", "input_ids", start=1))
    kinds = graph.weight(f"{name}.token_type_embeddings.weight")
    kind_ids = graph.op("Min", "token_type_ids", graph.integers(len(kinds) - 1))
    words = graph.embedding("input_ids", f"{name}.word_embeddings")
    x = graph.op(
        "Add", graph.op("Add", words, positions), graph.op("Gather", graph.constant(kinds), kind_ids)
    )
    return graph.layer_norm(x, f"{name}.LayerNorm", config["layer_norm_eps"])


def _first_token(graph: Graph, x: str) -> str:
    return graph.op("Gather", x, graph.integers(0), axis=1)


def _layer(graph: Graph, config: dict[str, Any], name: str, wanted: str, x: str) -> str:
    attended = graph.fused(
        "MultiHeadAttention",
        graph.linear(wanted, f"{name}.attention.self.query"),
        graph.linear(x, f"{name}.attention.self.key"),
        graph.linear(x, f"{name}.attention.self.value"),
        num_heads=config["num_attention_heads"],
    )
    x = _output(graph, config, f"{name}.attention.output", attended, wanted)
    inner = graph.fused("Gelu", graph.linear(x, f"{name}.intermediate.dense"))
    return _output(graph, config, f"{name}.output", inner, x)


def _output(graph: Graph, config: dict[str, Any], name: str, x: str, residual: str) -> str:
    summed = graph.op("Add", graph.linear(x, f"{name}.dense"), residual)
    return graph.layer_norm(summed, f"{name}.LayerNorm", config["layer_norm_eps"])
