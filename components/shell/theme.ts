/** The reader's choice of light or dark. Without one, the system's holds. */
export const THEME_COOKIE = "apportion-theme";
