//! The `ronin-render` command.

fn main() -> std::process::ExitCode {
    ronin_render::run_command()
}
