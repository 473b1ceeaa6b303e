package dev.grantline.cli.api;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.local.ExternalPrograms;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from PATH, on the page of one server. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;
  private final String server;

  Browser(String server, Path downloads) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--window-size=1280,900",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync")
            .setExperimentalOption(
                "prefs", Map.of("download.default_directory", downloads.toString()));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.ALL.getName()));
    this.server = server;
    this.driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  void open(String fragment) {
    driver.get(server + "/#/" + fragment);
  }

  String address() {
    return driver.getCurrentUrl();
  }

  void reload() {
    driver.navigate().refresh();
  }

  /** Waits until the view has loaded, and a part of it shows some texts. */
  void shows(String selector, String... texts) {
    eventually(() -> assertThat(text(selector)).contains(texts));
  }

  /** The text of all that a selector matches, or nothing while the view is loading. */
  String text(String selector) {
    return (String)
        script(
            "return document.querySelector('#content[aria-busy]') ? '' : [...document.querySelectorAll(arguments[0])].map((it) => it.innerText ?? it.textContent).join('\\n')",
            selector);
  }

  List<WebElement> all(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  /** Presses Tab until the control with some text, or name, has the focus. */
  void tabTo(String label) {
    for (int presses = 0;
        !(Boolean)
            script(
                "const it = document.activeElement; return it.matches('a, button, input') && (it.name || it.ariaLabel || it.textContent).includes(arguments[0])",
                label);
        presses++) {
      assertThat(presses).as("presses of Tab to reach %s", label).isLessThan(100);
      type(Keys.TAB);
    }
  }

  void press(String label) {
    tabTo(label);
    type(Keys.ENTER);
  }

  void type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  String clipboard() {
    driver.setPermission("clipboard-read", "granted");
    return (String) script("return navigator.clipboard.readText()");
  }

  Object script(String code, Object... arguments) {
    return driver.executeScript(code, arguments);
  }

  /** Exceptions and breaches of the policy. A refusal by the API is neither. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches(".*/api/v1/.* Failed to load resource.*"))
        .toList();
  }

  private static File onPath(String program) {
    return ExternalPrograms.require(program).find(program).orElseThrow().toFile();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
