"""The JSON gateway and the web page. They call the same service, with its tokens and limits."""

from entails_server.http.listener import serve_http

__all__ = ["serve_http"]
