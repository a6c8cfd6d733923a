package io.leasewatch.sandbox.app;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Resources;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.ecs.Image;
import io.leasewatch.sandbox.process.Processes;
import java.nio.file.Path;
import java.util.List;

/**
 * The app that logs in to PostgreSQL at {@code DB_PORT} every {@code LOGIN_INTERVAL} seconds (0.25). It takes
 * {@code DB_USER} and {@code DB_PASSWORD} from {@code DB_FILE}, which it reads again on SIGHUP, or else from its
 * environment. It exits if its first login fails. {@link Logins} counts the rest.
 */
public final class LoginApp {
    public static final String IMAGE = "login-app:1";
    public static final List<String> COMMAND = List.of("python", "-IS", "/app/login-app.py");

    private LoginApp() {}

    /** Its image, whose default command is {@link #COMMAND}. */
    public static Image image(Processes processes) {
        Path script = processes.directory("image").resolve("login-app.py");
        return Image.plain()
                .withFile("/usr/local/bin/python", Tools.get().program("python"))
                .withFile(
                        "/app/login-app.py", Directories.write(script, Resources.text(LoginApp.class, "login-app.py")))
                .withCommand(COMMAND.toArray(String[]::new));
    }
}
