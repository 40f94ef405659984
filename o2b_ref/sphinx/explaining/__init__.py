"""From a certificate to lines that a person can follow. The kernel replays it, and confirms each identity shown."""
