"""The search for models with several outcomes: small probability spaces, and a table for each random name."""
