"""Adapters for MCP, LangChain and LlamaIndex. Each module needs the extra of the same name."""
