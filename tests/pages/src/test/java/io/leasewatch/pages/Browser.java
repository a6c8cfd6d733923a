package io.leasewatch.pages;

import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.DebianPackages;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.process.Ports;
import io.leasewatch.sandbox.process.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.print.PrintOptions;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpMethod;

/** Headless Chromium, which can resolve no name. It is the one on the {@code PATH}, or else Debian's. */
final class Browser implements AutoCloseable {
    static final int WIDE = 1280;
    static final int NARROW = 390;

    private static final List<String> FLAGS = List.of(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--hide-scrollbars",
            "--host-resolver-rules=MAP * ~NOTFOUND");

    private final Processes processes = new Processes();
    private final RemoteWebDriver driver;
    private final Path folder;

    Browser() throws IOException {
        folder = Files.createDirectories(Checkout.root().resolve("tests/pages/target/pages"));
        int port = Ports.free();
        Optional<Path> ownBrowser = DebianPackages.onPath("chromium");
        Optional<Path> ownDriver = DebianPackages.onPath("chromedriver");
        Path binary;
        Launch launch;
        if (ownBrowser.isPresent() && ownDriver.isPresent()) {
            binary = ownBrowser.get();
            launch = processes.launch("chromedriver", List.of(ownDriver.get().toString(), "--port=" + port));
        } else {
            Path unpacked = DebianPackages.unpack(
                    processes, "chromium", "chromium-common", "chromium-driver", "fonts-dejavu-core");
            binary = unpacked.resolve("usr/lib/chromium/chromium");
            // Fontconfig looks for fonts there, on a machine that has none.
            launch = DebianPackages.launch(processes, unpacked, "usr/bin/chromedriver", List.of("--port=" + port))
                    .env("XDG_DATA_HOME", unpacked.resolve("usr/share").toString());
        }
        launch.start().awaitReady(() -> Ports.isOpen(port));
        List<String> flags = new ArrayList<>(FLAGS);
        flags.add("--user-data-dir=" + processes.directory("profile"));
        if (Tools.isRoot()) {
            flags.add("--no-sandbox"); // Chromium won't start as root without it.
        }
        driver = new RemoteWebDriver(
                new HttpCommandExecutor(
                        Map.of("devtools", new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST)),
                        URI.create("http://127.0.0.1:" + port).toURL()),
                new ImmutableCapabilities(
                        "goog:chromeOptions", Map.of("binary", binary.toString(), "args", flags),
                        "goog:loggingPrefs", Map.of("browser", "WARNING")));
    }

    /** Opens it from a file, as its reader does, in a wide window. */
    void open(String name, String page) {
        Path file = keep(name + ".html", page.getBytes(StandardCharsets.UTF_8));
        width(WIDE);
        media("");
        visit(file.toUri().toString());
    }

    /** Loads it afresh, even if only the fragment differs. */
    void visit(String address) {
        driver.get("about:blank");
        driver.get(address);
    }

    String address() {
        return driver.getCurrentUrl();
    }

    void back() {
        driver.navigate().back();
    }

    void reload() {
        driver.navigate().refresh();
    }

    /** Types at whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Puts the text in a field at once. */
    void paste(String selector, String text) {
        driver.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
                one(selector),
                text);
    }

    WebElement one(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** The text of each element that is drawn, on one line. */
    List<String> texts(String selector) {
        Object texts = driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility()).map(node => node.innerText)",
                selector);
        return ((List<?>) texts)
                .stream()
                        .map(text -> text.toString().replaceAll("\\s+", " ").strip())
                        .toList();
    }

    boolean isInView(String selector) {
        return (Boolean) driver.executeScript(
                "const box = arguments[0].getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight",
                one(selector));
    }

    boolean scrollsSideways() {
        return (Boolean) driver.executeScript("return document.documentElement.scrollWidth > innerWidth");
    }

    /** What the console has shown since the last call: a script's errors, and what the page's policy refused. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    void width(int pixels) {
        size(pixels, 1000);
    }

    /** Applies the style rules of a medium, such as {@code print}. */
    void media(String type) {
        devtools("Emulation.setEmulatedMedia", Map.of("media", type));
    }

    /** Of the top of the page. */
    void screenshot(String name, int width, int height) {
        size(width, height);
        keep(name + ".png", driver.getScreenshotAs(OutputType.BYTES));
    }

    void print(String name) {
        keep(
                name + ".pdf",
                Base64.getDecoder().decode(driver.print(new PrintOptions()).getContent()));
    }

    void size(int width, int height) {
        devtools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private void devtools(String command, Map<String, Object> parameters) {
        new RemoteExecuteMethod(driver).execute("devtools", Map.of("cmd", command, "params", parameters));
    }

    private Path keep(String name, byte[] content) {
        try {
            return Files.write(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try (processes) {
            driver.quit();
        }
    }
}
