package io.leasewatch.core.policy;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is watched in the tasks of one task definition and service.
 *
 * @param optedIn false without any label or tag: injected secrets are then audited, and never acted on
 * @param everyFile for each opted-in container that names no file or path, the options for every file in its receipt
 * @param problems labels that could not be read, each with its fix
 * @param ignored the secrets that {@code leasewatch.ignore} or the stack's {@code IgnoreSecrets} leaves out
 * @param idleIgnores the names that an {@code leasewatch.ignore} label or tag gives, and that no secret has
 * @param log absent unless Vault's audit log is used
 */
public record Policy(
        boolean optedIn,
        List<SecretPolicy> secrets,
        List<SecretPolicy> everyFile,
        List<String> problems,
        List<SecretPolicy> ignored,
        List<String> idleIgnores,
        @Nullable LogPolicy log) {
    public static final Policy NONE = new Policy(false, List.of(), List.of(), List.of(), List.of(), List.of(), null);

    /** The policy of one task, with the paths that Vault's audit log shows it to have read. */
    public Policy with(List<SecretPolicy> moreSecrets, List<SecretPolicy> moreIgnored) {
        return new Policy(
                optedIn,
                Stream.concat(secrets.stream(), moreSecrets.stream()).toList(),
                everyFile,
                problems,
                Stream.concat(ignored.stream(), moreIgnored.stream()).toList(),
                idleIgnores.stream()
                        .filter(name -> moreIgnored.stream()
                                .noneMatch(each -> each.name().equals(name)))
                        .toList(),
                log);
    }

    public boolean ignoresFile(String path) {
        return ignored.stream().anyMatch(secret -> path.equals(secret.file()));
    }

    public boolean needsReceipt() {
        return !everyFile.isEmpty() || secrets.stream().anyMatch(secret -> secret.file() != null);
    }

    public boolean reloads() {
        SecretPolicy anyPath = log == null ? null : log.anyPath();
        return options().anyMatch(options -> options.command() != null)
                || (anyPath != null && anyPath.options().command() != null);
    }

    public Stream<Options> options() {
        return Stream.concat(secrets.stream(), everyFile.stream()).map(SecretPolicy::options);
    }

    /** What a sweep judges. Of a task that has not opted in, that is only what Vault's log or a receipt shows. */
    public Policy forSweep() {
        return optedIn ? this : new Policy(false, List.of(), everyFile, problems, ignored, idleIgnores, log);
    }
}
