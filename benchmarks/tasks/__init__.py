"""Plain-language tasks on three real web apps, judged by the apps' own data."""
