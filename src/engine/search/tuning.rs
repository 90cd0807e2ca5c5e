//! Tunable numbers, and the arithmetic that both searches apply them with.

/// Declares a function for each number. They are constants in an ordinary build. With the `tuning`
/// feature, an environment variable such as `LUFFAR_STAND_MARGIN=70` replaces one for a test match.
macro_rules! parameters {
    ($game:ident: $($(#[$doc:meta])* $name:ident = $value:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name() -> i32 {
            #[cfg(feature = "tuning")]
            {
                static VALUE: std::sync::LazyLock<i32> = std::sync::LazyLock::new(|| {
                    let name = concat!(stringify!($game), "_", stringify!($name)).to_uppercase();
                    let parse = |text: &std::ffi::OsStr| {
                        let number = text.to_string_lossy().trim().parse::<i32>();
                        number.map_err(|_| "not a whole number".into())
                    };
                    $crate::engine::search::tuning::setting(&name, parse).unwrap_or($value)
                });
                *VALUE
            }
            #[cfg(not(feature = "tuning"))]
            $value
        }
    )*};
}
pub(crate) use parameters;

/// What the environment variable `name` says, if it is set. A bad value ends the program, since a
/// match that went on without it would measure the wrong thing.
#[cfg(feature = "tuning")]
pub(crate) fn setting<T>(
    name: &str,
    read: impl FnOnce(&std::ffi::OsStr) -> Result<T, Box<dyn std::error::Error>>,
) -> Option<T> {
    let text = std::env::var_os(name)?;
    Some(read(&text).unwrap_or_else(|error| {
        eprintln!("error: {name}={}: {error}", text.display());
        std::process::exit(2)
    }))
}

/// 16 times the natural logarithm, from the binary one with straight lines between powers of two.
#[inline(always)]
fn logarithm(n: usize) -> i32 {
    let whole = n.ilog2();
    let sixteenths = 16 * whole as usize + ((16 * n) >> whole) - 16;
    (sixteenths * 177 / 256) as i32
}

/// `weight` times ln(plies) times ln(move number), for a move that comes after `earlier` others.
#[inline(always)]
pub(crate) fn lateness(plies: i32, earlier: usize, weight: i32) -> i32 {
    logarithm(plies.max(1) as usize) * logarithm(earlier + 1) * weight / 256
}
