//! Decoding textures, within limits on their size.

use super::error::{Cause, Warnings};
use super::{MAX_MEGAPIXELS, MAX_PICTURE_SIDE};
use image::{ImageFormat, ImageReader, RgbaImage};
use std::collections::HashMap;
use std::io::Cursor;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Pictures {
    /// By name, with `None` for those that failed.
    known: HashMap<String, Option<Rc<RgbaImage>>>,
    pixels: u64,
}

impl Pictures {
    pub fn known(&self, name: &str) -> Option<Option<Rc<RgbaImage>>> {
        self.known.get(name).cloned()
    }

    /// A picture that cannot be had is only a warning.
    pub fn add(&mut self, name: &str, bytes: Result<Vec<u8>, Cause>, warnings: &mut Warnings) -> Option<Rc<RgbaImage>> {
        let picture = bytes.and_then(|bytes| self.decode(&bytes));
        let picture = picture.inspect_err(|cause| warnings.add(format!("the texture {name} is left out: {cause}")));
        let picture = picture.ok().map(Rc::new);
        self.known.insert(name.to_owned(), picture.clone());
        picture
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<RgbaImage, Cause> {
        // Of the formats that we read, only TGA has no signature.
        let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
        let reader = || ImageReader::with_format(Cursor::new(bytes), format);
        let (width, height) = reader().into_dimensions()?;
        if !(1..=MAX_PICTURE_SIDE).contains(&width) || !(1..=MAX_PICTURE_SIDE).contains(&height) {
            return Err(Cause::PictureTooLarge(width, height));
        }
        let pixels = self.pixels + u64::from(width) * u64::from(height);
        if pixels > MAX_MEGAPIXELS * 1_000_000 {
            return Err(Cause::TooManyPixels);
        }
        self.pixels = pixels;
        Ok(reader().decode()?.into_rgba8())
    }
}
