"""A proxy for the APIs of OpenAI and Anthropic that hides values and restores replies."""
