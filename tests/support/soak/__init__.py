"""The soak: tools attach to a loaded service and leave, again and again. See docs/endurance.md."""
