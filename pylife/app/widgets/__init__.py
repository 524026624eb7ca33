"""The Textual side of the app: layout, input and dialogs."""
