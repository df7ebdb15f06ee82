"""The pages on which a file is uploaded, mapped, previewed and imported."""
