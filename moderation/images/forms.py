"""The field with which a curator attaches, replaces or removes a post's image."""

from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from moderation.images import storage, uploads
from moderation.models import Image
from moot.lib.images import check_size


class _ImageInput(forms.ClearableFileInput):
    """Its value is the stored image's digest. On a refused form it keeps what was chosen."""

    unsaved, removes = "", False

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        """An upload, False to remove the image, or the digest of an earlier upload."""
        self.removes = bool(data.get(self.clear_checkbox_name(name)))
        chosen = super().value_from_datadict(data, files, name)
        return data.get(f"{name}-unsaved") if chosen is None else chosen

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chooser = forms.FileInput(self.attrs).render(name, None, attrs, renderer)
        context = {"chooser": chooser, "name": name, "digest": value}
        context |= {"unsaved": self.unsaved, "removes": self.removes}
        return mark_safe(render_to_string("admin/image_input.html", context))


class _ImageField(forms.FileField):
    """Cleans to a digest. A browser will not send a file twice, so an upload is stored at once."""

    widget = _ImageInput({"accept": "image/png,image/jpeg,image/webp,image/gif"})
    default_error_messages = {"contradiction": "Choose a new image or remove this one, not both."}

    def to_python(self, data: Any) -> Any:
        if isinstance(data, str):
            if not (data.isalnum() and Image.objects.filter(pk=data).exists()):
                raise forms.ValidationError("That image is no longer stored. Choose it again.")
            self.widget.unsaved = data
        elif upload := super().to_python(data):
            check_size(upload.size)
            image = uploads.read(upload.read())
            storage.store([image])
            self.widget.unsaved = image.digest
        return self.widget.unsaved or None


class PostImageForm(forms.Form):
    image_file = _ImageField(
        label="Image",
        required=False,
        help_text="PNG, JPEG, WebP or GIF. It is scaled down, and its metadata is removed.",
    )
