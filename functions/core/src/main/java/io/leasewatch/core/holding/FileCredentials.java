package io.leasewatch.core.holding;

import io.leasewatch.core.receipt.FileCertificate;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Picks what the reporter found in a file's content that must be valid for the app to work. */
final class FileCredentials {
    private FileCredentials() {}

    /** A token that is kept in KV is left out, since a new task would get the same one. */
    static Stream<Credential> in(String file, Render render) {
        Stream<Credential> signed = Stream.ofNullable(render.details().signed())
                .filter(any -> !render.unleased().isEmpty())
                .map(found -> new Credential.Signed(file, found.from(), found.until()));
        return Stream.concat(certificates(file, render), signed);
    }

    /** Leaves out those that the sources file names, since Vault can say more about them. */
    private static Stream<Credential> certificates(String file, Render render) {
        List<FileCertificate> leaves =
                render.certificates().stream().filter(each -> !each.authority()).toList();
        return Stream.concat(leaves.stream(), authority(render, leaves).stream())
                .filter(certificate -> render.knownOrigins().stream()
                        .noneMatch(origin -> origin instanceof Credential.Certificate named
                                && named.serial().equals(certificate.serial())))
                .map(certificate -> new Credential.InFile(
                        file,
                        certificate.serial(),
                        certificate.notBefore(),
                        certificate.notAfter(),
                        certificate.authority()));
    }

    /**
     * A chain ends with the first of its CAs to end. A CA that was not valid when a leaf was issued is not in that leaf's chain.
     * Without a chain, the file is a trust store, which has the old CA and the new one during a rotation: only the last to end matters.
     */
    private static Optional<FileCertificate> authority(Render render, List<FileCertificate> leaves) {
        List<FileCertificate> all = render.certificates().stream()
                .filter(FileCertificate::authority)
                .toList();
        Comparator<FileCertificate> byEnd = Comparator.comparing(FileCertificate::notAfter);
        return all.stream()
                .filter(ca -> leaves.stream()
                        .anyMatch(leaf -> !ca.notAfter().isBefore(leaf.notBefore())
                                && ca.notBefore()
                                        .isBefore(leaf.notBefore().plus(Credential.InFile.LONGEST_BACKDATING))))
                .min(byEnd)
                .or(() -> all.stream().max(byEnd));
    }
}
