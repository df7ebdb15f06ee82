"""Posts' images: uploading, storing and serving them."""
