package dev.grantline.cli.api;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.grantline.cli.local.ExternalPrograms;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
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
import tools.jackson.databind.json.JsonMapper;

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

  /** Leaves for another document of the same server. */
  void leave() {
    driver.get(server + "/page/icon.svg");
  }

  void open(String fragment) {
    driver.get(server + "/#/" + fragment);
  }

  String address() {
    return driver.getCurrentUrl();
  }

  void back() {
    driver.navigate().back();
  }

  /** Every address in the tab's history, before and after this one. */
  List<String> history() {
    return JsonMapper.shared()
        .valueToTree(driver.executeCdpCommand("Page.getNavigationHistory", Map.of()))
        .findValuesAsString("url");
  }

  /** All that the page holds as text, in fields and attributes too, loaded or not. */
  String everything() {
    return (String)
        script(
            "return document.documentElement.outerHTML + [...document.querySelectorAll('input')].map((it) => it.value)");
  }

  /**
   * Pastes a token into the sign-in form, since it takes a second to type a thousand characters.
   */
  void signIn(String token) {
    shows("h1", "Sign in");
    tabTo("token");
    driver.executeCdpCommand("Input.insertText", Map.of("text", token));
    type(Keys.ENTER);
    shows("#account", "sees ");
  }

  void emulate(int width, String colourScheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand("Emulation.setScrollbarsHidden", Map.of("hidden", true));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
  }

  /** What axe-core finds against WCAG and its own rules of good practice. */
  List<?> accessibilityViolations() throws IOException {
    if (script("return typeof axe").equals("undefined")) {
      script(Resources.toString(Resources.getResource("axe.min.js"), UTF_8));
    }
    return (List<?>)
        script(
            "return axe.run({preload: false}).then((it) => it.violations.map((one) => `${one.id}: ${one.nodes[0].html} ${one.nodes[0].failureSummary}`))");
  }

  /** Saves a picture of the whole page. */
  void photograph(Path file) throws IOException {
    Object page =
        script(
            "return {x: 0, y: 0, scale: 1, width: innerWidth, height: document.documentElement.scrollHeight}");
    Object picture =
        driver
            .executeCdpCommand(
                "Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", page))
            .get("data");
    Files.createDirectories(file.getParent());
    Files.write(file, Base64.getDecoder().decode((String) picture));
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
      assertThat(presses).as("presses of Tab to reach %s", label).isLessThan(300);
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
