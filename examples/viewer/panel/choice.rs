//! A drop-down list.

use kiss3d::egui::{ComboBox, Ui};

/// Returns the place among `names` of one that has just been chosen.
pub fn choice(ui: &mut Ui, id: &str, current: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<usize> {
    let list = |ui: &mut Ui| {
        let clicks: Vec<_> =
            names.into_iter().map(|it| ui.selectable_label(it.as_ref() == current, it.as_ref()).clicked()).collect();
        clicks.iter().position(|is_clicked| *is_clicked)
    };
    ComboBox::from_id_salt(id).selected_text(current).show_ui(ui, list).inner?
}
