//! Calls a C function whose signature is known only at run time.
//!
//! On x86-64 and AArch64, outside Windows, integers and pointers are passed in order, each in a
//! place of 64 bits. Floats are passed likewise in places of their own, and a function ignores the
//! places that it does not need. So one signature serves all.

use std::ffi::{CStr, CString, c_char};

use whycert_certs::datalog::{Constant, Datum, Functor, MAX_STRING, Primitive};

/// Some function.
pub type Address = unsafe extern "C" fn();

/// The most arguments.
const PLACES: usize = 8;

#[rustfmt::skip]
type Function<R> = unsafe extern "C" fn(
    u64, u64, u64, u64, u64, u64, u64, u64,
    f64, f64, f64, f64, f64, f64, f64, f64,
) -> R;

/// Fails if no such function can be called.
pub fn check(functor: &Functor) -> Result<(), String> {
    if !cfg!(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))) {
        return Err("that takes Linux or macOS, on x86-64 or AArch64".into());
    }
    if functor.parameters.iter().chain([&functor.result]).any(|&it| it == Primitive::Record) {
        return Err("only a `stateful` one can have records".into());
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
    let (mut words, mut floats, mut strings) = (Vec::new(), Vec::new(), Vec::new());
    for argument in arguments {
        match argument {
            Constant::Number(number) => words.push(number.cast_unsigned()),
            Constant::Large(number) => words.push(*number),
            // A single float is the low half of its place.
            Constant::Float(low) => floats.push(f64::from_bits((*low).into())),
            Constant::Double(all) => floats.push(f64::from_bits(*all)),
            Constant::String(text) => {
                let text =
                    CString::new(&**text).or(Err("cannot take a symbol with a null byte"))?;
                words.push(text.as_ptr().expose_provenance() as u64);
                strings.push(text);
            }
            _ => return Err("cannot take this value".into()),
        }
    }
    // SAFETY: by the caller's promise. The strings outlive the call, and the reading of its result.
    unsafe {
        let word = || invoke::<u64>(address, &words, &floats);
        Ok(match (functor.result, bits) {
            (Primitive::Symbol, _) => symbol(std::ptr::with_exposed_provenance(word() as usize))?,
            (Primitive::Float, 32) => {
                Datum::of_float(invoke::<f32>(address, &words, &floats).into(), true).into()
            }
            (Primitive::Float, _) => {
                Datum::of_float(invoke(address, &words, &floats), false).into()
            }
            (Primitive::Unsigned, 32) => Constant::Number((word() as u32).into()),
            (Primitive::Unsigned, _) => {
                let word = word();
                i64::try_from(word).map_or(Constant::Large(word), Constant::Number)
            }
            (_, 32) => Constant::Number((word() as i32).into()),
            _ => Constant::Number(word().cast_signed()),
        })
    }
}

/// # Safety
///
/// The function takes these arguments, and returns an `R` or a narrower integer.
unsafe fn invoke<R>(address: Address, words: &[u64], floats: &[f64]) -> R {
    let [a, b, c, d, e, f, g, h] = std::array::from_fn(|it| words.get(it).copied().unwrap_or(0));
    let [s, t, u, v, w, x, y, z] = std::array::from_fn(|it| floats.get(it).copied().unwrap_or(0.0));
    // SAFETY: by the caller's promise, and the conventions above.
    unsafe {
        std::mem::transmute::<Address, Function<R>>(address)(
            a, b, c, d, e, f, g, h, s, t, u, v, w, x, y, z,
        )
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
