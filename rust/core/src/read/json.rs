//! The fields of one line of JSON Lines.

use std::borrow::Cow;
use std::collections::HashMap;

use foldhash::fast::RandomState;
use serde_json::value::RawValue;

type Object<'a> = HashMap<Cow<'a, str>, &'a RawValue, RandomState>;

/// The value under each of `keys`: a string's text, a number as written, and nothing for null.
pub fn fields<'a>(line: &'a [u8], keys: &[String]) -> Result<Vec<Cow<'a, [u8]>>, String> {
    let object: Object = serde_json::from_slice(line)
        .map_err(|error| format!("not a JSON object, from column {} on", error.column()))?;
    let field = |key: &String| {
        let value = find(&object, key).ok_or_else(|| format!("the key {key:?} is missing"))?;
        let not_a_name = || format!("{key:?} holds neither text nor a number");
        Ok(match value.get().as_bytes() {
            b"null" => Cow::Borrowed(&b""[..]),
            [b'{' | b'[', ..] => return Err(not_a_name()),
            [b'"', text @ .., b'"'] if !text.contains(&b'\\') => Cow::Borrowed(text),
            [b'"', ..] => {
                let text: String = serde_json::from_str(value.get()).map_err(|_| not_a_name())?;
                Cow::Owned(text.into_bytes())
            }
            number => Cow::Borrowed(number),
        })
    };
    keys.iter().map(field).collect()
}

/// `source.ip` is either a key, or the key `ip` inside `source`.
fn find<'a>(object: &Object<'a>, key: &str) -> Option<&'a RawValue> {
    object.get(key).copied().or_else(|| {
        let (outer, inner) = key.split_once('.')?;
        find(&serde_json::from_str(object.get(outer)?.get()).ok()?, inner)
    })
}
