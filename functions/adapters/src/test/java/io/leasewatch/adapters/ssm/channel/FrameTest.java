package io.leasewatch.adapters.ssm.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import software.amazon.awssdk.core.SdkBytes;

class FrameTest {
    private static final Frame ABC = new Frame(
            Frame.INPUT,
            5,
            6,
            7,
            UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"),
            9,
            SdkBytes.fromUtf8String("abc"));

    @Provide
    Arbitrary<Frame> frames() {
        var longs = Arbitraries.longs();
        return Combinators.combine(
                        Arbitraries.of(Frame.INPUT, Frame.OUTPUT, Frame.ACKNOWLEDGE, Frame.CLOSED, "x".repeat(32)),
                        longs,
                        longs,
                        longs,
                        Combinators.combine(longs, longs).as(UUID::new),
                        Arbitraries.integers(),
                        Arbitraries.bytes().array(byte[].class).ofMaxSize(300).map(SdkBytes::fromByteArray))
                .as(Frame::new);
    }

    @Example
    void laysOutEachFieldWhereTheAgentLooksForIt() {
        assertThat(HexFormat.of().formatHex(ABC.encode()))
                .isEqualTo("00000074"
                        + HexFormat.of().formatHex("input_stream_data               ".getBytes(US_ASCII))
                        + "00000001" + "0000000000000005" + "0000000000000006" + "0000000000000007"
                        + "8899aabbccddeeff" + "0011223344556677"
                        + "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
                        + "00000009" + "00000003" + "616263");
    }

    @Example
    void readsATypePaddedWithNuls() {
        byte[] message = ABC.encode();
        Arrays.fill(message, 4 + Frame.INPUT.length(), 36, (byte) 0);

        assertThat(Frame.decode(message)).contains(ABC);
    }

    @Example
    void readsAHeaderThatHasNoPayloadType() {
        byte[] full = ABC.encode();
        var message = ByteBuffer.allocate(full.length - 4)
                .put(full, 0, 112)
                .put(full, 116, 7)
                .putInt(0, 112);

        assertThat(Frame.decode(message.array()).map(Frame::payload)).contains(ABC.payload());
    }

    @Property(seed = "1", tries = 300)
    void readsBackWhatItWrote(@ForAll("frames") Frame frame) {
        assertThat(Frame.decode(frame.encode())).contains(frame);
    }

    @Property(seed = "2", tries = 300)
    void dropsAFrameThatWasCutShort(@ForAll("frames") Frame frame, @ForAll @IntRange(max = 9999) int place) {
        byte[] message = frame.encode();

        assertThat(Frame.decode(Arrays.copyOf(message, place % message.length))).isEmpty();
    }

    @Property(seed = "3", tries = 300)
    void neverYieldsADamagedPayload(
            @ForAll("frames") Frame frame,
            @ForAll @IntRange(max = 9999) int place,
            @ForAll @IntRange(max = 7) int bit) {
        byte[] message = frame.encode();
        message[place % message.length] ^= (byte) (1 << bit);

        assertThat(Frame.decode(message).map(Frame::payload).orElse(frame.payload()))
                .isEqualTo(frame.payload());
    }

    @Property(seed = "4", tries = 300)
    void dropsNoiseWhateverLengthItClaims(@ForAll int headerBytes, @ForAll @Size(max = 200) byte[] noise) {
        var message = ByteBuffer.allocate(4 + noise.length).putInt(headerBytes).put(noise);

        assertThat(Frame.decode(message.array())).isEmpty();
    }

    @Property(seed = "5", tries = 200)
    void handsOnEachFrameOnceAndInOrder(@ForAll @IntRange(max = 40) int count, @ForAll long shuffle) {
        var random = new Random(shuffle);
        List<Frame> sent = LongStream.range(0, count)
                .mapToObj(n -> Frame.input(n, 1, new byte[0]))
                .toList();
        List<Frame> arriving = new ArrayList<>();
        sent.forEach(frame -> arriving.addAll(Collections.nCopies(1 + random.nextInt(3), frame)));
        Collections.shuffle(arriving, random);
        var inbox = new Inbox();

        assertThat(arriving.stream()
                        .flatMap(frame -> inbox.accept(frame).stream())
                        .toList())
                .isEqualTo(sent);
    }
}
