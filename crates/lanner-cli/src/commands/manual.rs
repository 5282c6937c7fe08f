//! Completions and the manual page, both made from the definitions of the options.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::failure::Result;
use crate::{Cli, console};

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lanner", &mut script);
    console::to_stdout(&script)
}

/// One page for the whole command, with a section for each subcommand.
pub fn page() -> Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let whole = Man::new(command.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    for subcommand in command.get_subcommands() {
        let mut section = Vec::new();
        let part = Man::new(subcommand.clone());
        part.render_description_section(&mut section)?;
        part.render_synopsis_section(&mut section)?;
        part.render_options_section(&mut section)?;
        let heading = format!(".SH LANNER {}", subcommand.get_name().to_uppercase());
        let section = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
        page.extend(section.replace(".SS DESCRIPTION", &heading).bytes());
    }
    page.extend(format!(".SH NOTES\n.nf\n{}\n.fi\n", crate::AFTER_HELP).bytes());
    console::to_stdout(&page)
}
