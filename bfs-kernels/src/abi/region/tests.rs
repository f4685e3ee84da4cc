use super::Region;
use crate::Quad;

#[test]
fn regions_follow_each_other_aligned() {
    let bytes = Region::<u8>::first(5);
    let words = bytes.then::<u32>(2);
    let quads = words.then::<Quad>(1);
    assert_eq!((bytes.offset, bytes.end()), (0, 5));
    assert_eq!((words.offset, words.end()), (8, 16));
    assert_eq!((quads.offset, quads.end()), (16, 32));
}
