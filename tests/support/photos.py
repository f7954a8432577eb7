import io

from PIL import ExifTags, Image


def make_sideways_photo():
    """Return a JPEG that is stored sideways, as phones do. Upright, it is red above blue."""
    image = Image.new("RGB", (1600, 1200), "blue")
    image.paste("red", (0, 0, 800, 1200))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "a phone"
    image.save(content := io.BytesIO(), "JPEG", exif=exif)
    return content.getvalue()
