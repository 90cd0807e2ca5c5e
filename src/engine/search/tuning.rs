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
                    std::env::var(name).map_or($value, |text| text.parse().expect("a whole number"))
                });
                *VALUE
            }
            #[cfg(not(feature = "tuning"))]
            $value
        }
    )*};
}
pub(crate) use parameters;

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
