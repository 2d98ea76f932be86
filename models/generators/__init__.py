"""The generators. `wordweave.models.catalogue` names them."""
