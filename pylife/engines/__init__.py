"""The engines, the choice between them, and the detection of cycles."""
