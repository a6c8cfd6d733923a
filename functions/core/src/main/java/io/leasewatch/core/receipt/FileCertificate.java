package io.leasewatch.core.receipt;

import java.time.Instant;

/**
 * A PEM certificate that the reporter found in a file's content. Nothing says which Vault mount issued it, if any did.
 *
 * @param serial in lower-case hex with colons, as Vault writes it
 * @param authority whether it is a CA's certificate
 */
public record FileCertificate(String serial, Instant notBefore, Instant notAfter, boolean authority) {}
