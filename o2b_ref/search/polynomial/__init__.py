"""Polynomial certificates: identities whose terms all have a known sign."""
