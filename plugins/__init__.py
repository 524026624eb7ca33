"""The bundled renderers and seeds. They use only the public API."""
