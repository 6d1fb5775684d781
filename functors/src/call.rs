//! Calls a C function whose signature is known only at run time.
//!
//! On x86-64 and AArch64, outside Windows, integers and pointers are passed in order, each in a
//! place of 64 bits, and a function ignores the places after its own. So one signature serves all.

use std::ffi::{CStr, CString, c_char};

use whycert_certs::datalog::{Constant, Functor, MAX_STRING, Primitive};

/// Some function.
pub type Address = unsafe extern "C" fn();

/// The most arguments.
const PLACES: usize = 8;

type Function<R> = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64, u64, u64) -> R;

/// Fails if no such function can be called.
pub fn check(functor: &Functor) -> Result<(), String> {
    if !cfg!(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))) {
        return Err("that takes Linux or macOS, on x86-64 or AArch64".into());
    }
    if functor.parameters.iter().chain([&functor.result]).any(|&it| it == Primitive::Record) {
        return Err("only a `stateful` one can have records".into());
    }
    if functor.parameters.iter().chain([&functor.result]).any(|&it| it == Primitive::Float) {
        return Err("it has a float".into());
    }
    if functor.parameters.len() > PLACES {
        return Err(format!("it has more than the limit of {PLACES} arguments"));
    }
    Ok(())
}

/// The function's value, with words of so many bits; or the end of a sentence on why it has none.
///
/// # Safety
///
/// The functor has passed [`check`], and the function is as it says.
pub unsafe fn call(
    address: Address,
    functor: &Functor,
    arguments: &[Constant],
    bits: u32,
) -> Result<Constant, String> {
    let (mut words, mut strings) = ([0; PLACES], Vec::new());
    for (word, argument) in words.iter_mut().zip(arguments) {
        *word = match argument {
            Constant::Number(number) => number.cast_unsigned(),
            Constant::Large(number) => *number,
            Constant::String(text) => {
                let text =
                    CString::new(&**text).or(Err("cannot take a symbol with a null byte"))?;
                let pointer = text.as_ptr().expose_provenance();
                strings.push(text);
                pointer as u64
            }
            _ => return Err("cannot take this value".into()),
        };
    }
    let [a, b, c, d, e, f, g, h] = words;
    // SAFETY: by the caller's promise, and the conventions above. The strings outlive the call.
    let word =
        unsafe { std::mem::transmute::<Address, Function<u64>>(address)(a, b, c, d, e, f, g, h) };
    match (functor.result, bits) {
        // SAFETY: the function returns a C string.
        (Primitive::Symbol, _) => unsafe {
            symbol(std::ptr::with_exposed_provenance(word as usize))
        },
        (Primitive::Unsigned, 32) => Ok(Constant::Number((word as u32).into())),
        (Primitive::Unsigned, _) => {
            Ok(i64::try_from(word).map_or(Constant::Large(word), Constant::Number))
        }
        (_, 32) => Ok(Constant::Number((word as i32).into())),
        _ => Ok(Constant::Number(word.cast_signed())),
    }
}

/// # Safety
///
/// The pointer is null, or leads to a C string.
unsafe fn symbol(pointer: *const c_char) -> Result<Constant, String> {
    if pointer.is_null() {
        return Err("returned a null pointer".into());
    }
    // SAFETY: by the caller's promise.
    let text = unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .or(Err("returned a symbol that is not UTF-8"))?;
    if text.len() > MAX_STRING {
        return Err(format!("returned a symbol of more than {MAX_STRING} bytes"));
    }
    Ok(Constant::String(text.into()))
}
