//! Reads what a file's Thrift structures claim, before the decoder acts on it.

use std::io::Read;

use thrift::protocol::{TCompactInputProtocol, TInputProtocol, TType};

/// A page's size unpacked and packed, from its header.
pub(super) fn page_sizes(header: impl Read) -> thrift::Result<[i64; 2]> {
    const SIZES: [i16; 2] = [2, 3];
    integer_fields(&mut TCompactInputProtocol::new(header), SIZES)
}

/// How deeply the schema in `footer` nests its columns.
pub(super) fn schema_depth(footer: impl Read) -> thrift::Result<usize> {
    const SCHEMA: i16 = 2;
    const CHILD_COUNT: i16 = 5;
    let mut footer = TCompactInputProtocol::new(footer);
    footer.read_struct_begin()?;
    loop {
        let field = footer.read_field_begin()?;
        match (field.id, field.field_type) {
            (_, TType::Stop) => return Ok(0),
            (Some(SCHEMA), _) => break,
            (_, other) => footer.skip(other)?,
        }
    }
    // The elements come depth first. Each open group has some children still to come.
    let (mut open, mut deepest) = (Vec::new(), 0);
    for _ in 0..footer.read_list_begin()?.size {
        while open.pop_if(|left| *left == 0).is_some() {}
        if let Some(left) = open.last_mut() {
            *left -= 1;
        }
        deepest = deepest.max(open.len());
        open.extend(integer_fields(&mut footer, [CHILD_COUNT])?);
    }
    Ok(deepest)
}

/// The fields of the next structure that have these `ids`; 0 for any that it lacks.
fn integer_fields<const N: usize>(
    input: &mut impl TInputProtocol,
    ids: [i16; N],
) -> thrift::Result<[i64; N]> {
    let mut values = [0; N];
    input.read_struct_begin()?;
    loop {
        let field = input.read_field_begin()?;
        match ids.iter().position(|&id| field.id == Some(id)) {
            _ if field.field_type == TType::Stop => break,
            Some(at) => values[at] = input.read_i32()?.into(),
            None => input.skip(field.field_type)?,
        }
    }
    input.read_struct_end()?;
    Ok(values)
}
