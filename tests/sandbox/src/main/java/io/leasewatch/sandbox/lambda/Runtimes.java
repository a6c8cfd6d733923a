package io.leasewatch.sandbox.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.api.client.AWSLambda;
import com.amazonaws.services.lambda.runtime.serialization.PojoSerializer;
import io.leasewatch.sandbox.process.Processes;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.utilslite.SdkInternalThreadLocal;

/** What Lambda's Java image supplies: the runtime interface client, and a private copy of the code. */
public final class Runtimes {
    private static final String NATIVE_LIBRARY =
            "com.amazonaws.services.lambda.runtime.api.client.runtimeapi.NativeClient.JNI";

    final Processes processes;

    private final Map<String, Path> copies = new ConcurrentHashMap<>();

    public Runtimes(Processes processes) {
        this.processes = processes;
    }

    /** The command that runs a handler. */
    List<String> command(Path javaHome, List<String> options, Path code, String handler) {
        String classPath = Stream.concat(
                        Stream.of(AWSLambda.class, Context.class, PojoSerializer.class, SdkInternalThreadLocal.class)
                                .map(Runtimes::jarOf),
                        Stream.of(upload(code)))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        Path java = javaHome.resolve("bin/java");
        List<String> command = new ArrayList<>(List.of(
                java.toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-D" + NATIVE_LIBRARY + "=" + nativeLibrary()));
        command.addAll(processes.archiveOptions(java, classPath));
        command.addAll(options);
        Collections.addAll(command, "-cp", classPath, AWSLambda.class.getName(), handler);
        return command;
    }

    /** A build that rewrites the jar must not pull it from under a running function. */
    private Path upload(Path code) {
        return Files.isDirectory(code) ? code : copy(code.toUri().toString(), "function.jar");
    }

    /** Left to itself, every client unpacks it to the same file in /tmp, and two that start together collide. */
    private Path nativeLibrary() {
        String architecture = System.getProperty("os.arch").equals("aarch64") ? "aarch_64" : "x86_64";
        String resource = "/jni/libaws-lambda-jni.linux-" + architecture + ".so";
        return copy(
                Objects.requireNonNull(AWSLambda.class.getResource(resource), resource)
                        .toString(),
                "client.so");
    }

    private Path copy(String url, String name) {
        return copies.computeIfAbsent(url, key -> {
            Path copy = processes.directory("lambda").resolve(name);
            try (InputStream in = URI.create(url).toURL().openStream()) {
                Files.copy(in, copy);
                return copy;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Path jarOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException("Can't find the jar of " + type, e);
        }
    }
}
