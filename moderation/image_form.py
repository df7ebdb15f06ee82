"""The field with which a curator attaches, replaces or removes a post's image."""

from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from moderation import image_files, images
from moderation.models import Image


class _ImageInput(forms.ClearableFileInput):
    """Its value is the present image's digest."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chooser = forms.FileInput(self.attrs).render(name, None, attrs, renderer)
        context = {"chooser": chooser, "digest": value, "remove": self.clear_checkbox_name(name)}
        return mark_safe(render_to_string("admin/image_input.html", context))


class _ImageField(forms.FileField):
    widget = _ImageInput({"accept": "image/png,image/jpeg,image/webp,image/gif"})
    default_error_messages = {"contradiction": "Choose a new image or remove this one, not both."}

    def to_python(self, data: Any) -> Any:
        if not (upload := super().to_python(data)):
            return None
        image_files.check_size(upload.size)
        return image_files.read(upload.read())


class PostImageForm(forms.Form):
    image_file = _ImageField(
        label="Image",
        required=False,
        help_text="PNG, JPEG, WebP or GIF. It is scaled down, and its metadata is removed.",
    )

    def start_from_image(self, digest: str | None) -> None:
        self.initial = {**self.initial, "image_file": digest}

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors and isinstance(self.cleaned_data.get("image_file"), Image):
            self.add_error("image_file", "Choose the image again: nothing has been saved.")

    def stored_image(self) -> str | None:
        """The digest of the image that the post is to have. A new one is stored."""
        chosen = self.cleaned_data["image_file"]
        if isinstance(chosen, Image):
            images.store([chosen])
            return chosen.digest
        return chosen or None
