package io.leasewatch.core.judge;

import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.FileCertificate;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.source.Credential;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds a key and a certificate that were issued by two calls, and so can't match. That is also so for a moment while the Agent
 * renders the two files of a sound pair.
 */
final class SplitPairs {
    private SplitPairs() {}

    /** The file with the key, if the secret's file is half of such a pair. */
    static Optional<Receipt.File> keyBeside(ObservedTask task, SecretPolicy secret) {
        List<Receipt.File> files = task.receiptStatus() instanceof ReceiptStatus.Filed filed
                ? filed.receipt().files()
                : List.of();
        return files.stream()
                .filter(key -> key.rendered() != null
                        && key.rendered().details().key()
                        && leaves(key).findAny().isEmpty())
                .filter(key -> issues(key)
                        .anyMatch(issue ->
                                files.stream().flatMap(SplitPairs::leaves).noneMatch(issue.serial()::equals)
                                        && files.stream()
                                                .anyMatch(other -> isCertificateFrom(issue.path(), other)
                                                        && (other.path().equals(secret.file())
                                                                || key.path().equals(secret.file())))))
                .findFirst();
    }

    private static boolean isCertificateFrom(String path, Receipt.File file) {
        return file.rendered() != null
                && !file.rendered().details().key()
                && leaves(file).findAny().isPresent()
                && issues(file).anyMatch(issue -> issue.path().equals(path));
    }

    private static Stream<Credential.Certificate> issues(Receipt.File file) {
        return Stream.ofNullable(file.rendered())
                .flatMap(render -> render.knownOrigins().stream())
                .filter(Credential.Certificate.class::isInstance)
                .map(Credential.Certificate.class::cast);
    }

    private static Stream<String> leaves(Receipt.File file) {
        return Stream.ofNullable(file.rendered())
                .flatMap(render -> render.certificates().stream())
                .filter(each -> !each.authority())
                .map(FileCertificate::serial);
    }
}
