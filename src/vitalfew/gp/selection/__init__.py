"""Which inputs have an effect, at a stated false-alarm rate."""
