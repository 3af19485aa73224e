"""What the user wrote: rule files, box names and dice. Nothing here is derived from play."""
