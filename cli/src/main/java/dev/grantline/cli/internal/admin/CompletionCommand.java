package dev.grantline.cli.internal.admin;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    footer = "  grantline completion > ~/.grantline.bash && source ~/.grantline.bash",
    description = "Prints the script that completes commands and flags in bash and zsh.")
public final class CompletionCommand implements Runnable {
  @Spec private CommandSpec command;

  @Override
  public void run() {
    CommandSpec root = command.root();
    command.commandLine().getOut().println(AutoComplete.bash(root.name(), root.commandLine()));
  }
}
