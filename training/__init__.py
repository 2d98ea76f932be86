"""From corpora to bundles, and from votes to statistics."""
