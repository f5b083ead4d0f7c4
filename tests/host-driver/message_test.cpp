#include "run.hpp"

using namespace wormfold;
using namespace wormfold::test;

namespace {

std::vector<std::uint8_t> pattern(std::size_t bytes, std::size_t seed) {
  std::vector<std::uint8_t> data(bytes);
  for (std::size_t i = 0; i < bytes; ++i) data[i] = (i * 7 + seed * 13) % 251;
  return data;
}

/// Until the receiver has the message, with default costs.
Cycles one_way(std::size_t bytes, const DriverConfig& driver = {}) {
  const auto program = [&](Rank& rank) {
    auto data = pattern(bytes, 0);
    if (rank.id() == 0) rank.world().send(data, 3);
    if (rank.id() == 3) rank.world().receive(data, 0);
  };
  return run("mesh:4", program, driver).cycles;
}

}  // namespace

TEST_CASE("messages of every length around a flit and the push arrive whole") {
  const std::size_t push = GENERATE(0, 13, 256);
  const Cycles receiver_delay = GENERATE(0, 400);
  const int to = GENERATE(0, 1);
  const auto program = [&](Rank& rank) {
    for (const std::size_t bytes : {0, 1, 7, 8, 9, 12, 13, 14, 255, 256, 257, 511, 513, 3001}) {
      const auto sent = pattern(bytes, bytes);
      Request send = rank.id() == 0 ? rank.world().isend(sent, to, 5) : Request{};
      if (rank.id() == to) {
        rank.compute(receiver_delay);
        std::vector<std::uint8_t> got(bytes + 9, 255);
        CHECK(rank.world().receive(got, 0, 5).bytes == bytes);
        auto expected = sent;
        expected.resize(bytes + 9, 255);
        CHECK(got == expected);
      }
      send.wait();
    }
  };
  run("mesh:2", program, {.bytes_to_push = push});
}

TEST_CASE("messages match in the order sent when packets overtake and keys wrap") {
  constexpr int kMessages = 700;
  const auto length = [](int i) { return i % 9 == 0 ? 40 : 1 + i % 3; };
  Simulation simulation{{.topology = Topology::mesh({3, 3})},
                        {.costs = {.startup = 0}, .bytes_to_push = 128},
                        {.nodes = {node_at(0), node_at(8)}, .stall_rate = 0.1}};
  simulation.run([&](Rank& rank) {
    const int peer = 1 - rank.id();
    std::vector<Numbers> sent;
    std::vector<Request> sends;
    for (int i = 0; i < kMessages; ++i) {
      sent.push_back(numbers(length(i), i));
      sends.push_back(rank.world().isend(sent.back(), peer, i % 4));
    }
    int in_order = 0;
    for (int i = 0; i < kMessages; ++i) {
      Numbers got(length(i));
      const Status status = rank.world().receive(got, kAnySource, kAnyTag);
      in_order += got == sent[i] && status.tag == i % 4 && status.source == peer ? 1 : 0;
    }
    wait_all(sends);
    CHECK(in_order == kMessages);
  });
}

TEST_CASE("more long messages than keys may be received in reverse order") {
  constexpr int kMessages = 300;
  const auto program = [](Rank& rank) {
    std::vector<Numbers> data;
    std::vector<Request> requests;
    if (rank.id() == 1) rank.world().probe(0, kMessages - 1);
    for (int i = 0; i < kMessages; ++i) {
      const int tag = rank.id() == 0 ? i : kMessages - 1 - i;
      data.push_back(numbers(5, rank.id() == 0 ? tag : -9));
      requests.push_back(rank.id() == 0 ? rank.world().isend(data.back(), 1, tag)
                                        : rank.world().ireceive(data.back(), 0, tag));
    }
    wait_all(requests);
    if (rank.id() == 0) return;
    for (int i = 0; i < kMessages; ++i) CHECK(data[i] == numbers(5, kMessages - 1 - i));
  };
  run("mesh:2", program, {.costs = {.startup = 0}, .bytes_to_push = 8});
}

TEST_CASE("a message goes to the oldest receive that matches it") {
  run("mesh:3", [](Rank& rank) {
    auto& world = rank.world();
    if (rank.id() == 1) {
      for (const std::int64_t value : {10, 11, 12}) world.send(std::span{&value, 1}, 0, 7);
    }
    if (rank.id() == 2) {
      rank.compute(1000);
      const Numbers value{20};
      world.send(value, 0, 8);
    }
    if (rank.id() != 0) return;
    Numbers got(4);
    const std::span all{got};
    std::array requests{world.ireceive(all.subspan(0, 1), kAnySource, 8),
                        world.ireceive(all.subspan(1, 1), 1, kAnyTag),
                        world.ireceive(all.subspan(2, 1), kAnySource, kAnyTag),
                        world.ireceive(all.subspan(3, 1), 1, 7)};
    wait_all(requests);
    CHECK(got == Numbers{20, 10, 11, 12});
    CHECK(requests[0].status().source == 2);
    CHECK(requests[1].status().tag == 7);
  });
}

TEST_CASE("only short standard sends end before their receive starts") {
  const bool synchronous = GENERATE(false, true);
  const std::size_t count = GENERATE(0, 1, 1000);
  run("mesh:2", [&](Rank& rank) {
    Numbers data(count);
    if (rank.id() == 1) {
      rank.compute(5000);
      rank.world().receive(data, 0);
      return;
    }
    synchronous ? rank.world().ssend(data, 1) : rank.world().send(data, 1);
    CHECK((rank.now() > 5000) == (synchronous || count == 1000));
  });
}

TEST_CASE("a sender waits when the pushed buffer is full and goes on when it drains") {
  const auto program = [](Rank& rank) {
    Numbers data(24);
    int sent_early = 0;
    if (rank.id() == 1) rank.compute(50'000);
    for (int i = 0; i < 40; ++i) {
      if (rank.id() == 1) rank.world().receive(data, 0);
      if (rank.id() == 0) rank.world().send(data, 1);
      sent_early += rank.now() < 50'000 ? 1 : 0;
    }
    // Each takes its 192 bytes and 64 more.
    if (rank.id() == 0) CHECK(sent_early == 2048 / 256);
  };
  run("mesh:2", program, {.bytes_to_push = 256, .pushed_buffer_bytes = 2048});
}

TEST_CASE("a truncated message fills its buffer and leaves the next intact") {
  const std::size_t room = GENERATE(0, 3, 64, 100);
  const std::size_t bytes = GENERATE(101, 5000);
  const std::size_t push = GENERATE(64, 2048);
  const auto program = [&](Rank& rank) {
    const auto sent = pattern(bytes, 1);
    if (rank.id() == 0) {
      rank.world().send(sent, 1);
      rank.world().send(sent, 1);
      return;
    }
    std::vector<std::uint8_t> got(bytes);
    Request receive = rank.world().ireceive(std::span{got}.first(room), 0);
    CHECK_THAT(failure_of<Truncated>([&] { receive.wait(); }), ContainsSubstring("truncated"));
    CHECK(receive.status().bytes == bytes);
    auto expected = pattern(room, 1);
    expected.resize(bytes);
    CHECK(got == expected);
    rank.world().receive(got, 0);
    CHECK(got == sent);
  };
  run("mesh:2", program, {.bytes_to_push = push});
}

TEST_CASE("send-receive with one buffer rotates long messages around a ring") {
  run("torus:5", [](Rank& rank) {
    auto data = numbers(1000, rank.id());
    const int left = (rank.id() + 4) % 5;
    CHECK(rank.world().send_receive_replace(data, (rank.id() + 1) % 5, left).source == left);
    CHECK(data == numbers(1000, left));
  });
}

TEST_CASE("a probe shows a message and leaves it for the receive") {
  run("mesh:2", [](Rank& rank) {
    auto& world = rank.world();
    const auto sent = numbers(700, 3);
    if (rank.id() == 0) return world.send(sent, 1, 9);
    CHECK_FALSE(world.iprobe());
    CHECK(rank.now() == 1);
    while (!world.iprobe()) {
    }
    CHECK_FALSE(world.iprobe(0, 8));
    const Status status = world.probe();
    Numbers got(status.bytes / sizeof(std::int64_t));
    world.receive(got, status.source, status.tag);
    CHECK(got == sent);
  });
}

TEST_CASE("two long blocking sends to each other are reported as a deadlock") {
  const auto report = failure_of<Deadlock>("mesh:2", [](Rank& rank) {
    Numbers data(8192);
    rank.world().send(data, 1 - rank.id());
    rank.world().receive(data, 1 - rank.id());
  });
  CHECK_THAT(report, ContainsSubstring("send of 65536 bytes to rank 1 with tag 0"));
  CHECK_THAT(report, ContainsSubstring("send of 65536 bytes to rank 0 with tag 0"));
}

TEST_CASE("a message costs one start-up and its pull hides behind its push") {
  const DriverConfig slow{.costs = {.startup = 1100}};
  CHECK(one_way(8, slow) - one_way(8) == 1000);
  CHECK(one_way(16384, slow) - one_way(16384) == 1000);

  const Cycles all_pushed = one_way(16384, {.bytes_to_push = 16384});
  CHECK(one_way(16384) <= all_pushed + 8);
  // With nothing pushed, the announcement and the pull cross 3 links each while no data moves.
  CHECK(one_way(16384, {.bytes_to_push = 0}) >= one_way(16384) + 6);
}

TEST_CASE("a long exchange runs both ways at once even if one rank comes late") {
  const Cycles late = GENERATE(0, 150, 1000);
  const Report report = run("mesh:2", [&](Rank& rank) {
    auto data = numbers(8192, rank.id());
    rank.compute(rank.id() * late);
    rank.world().send_receive_replace(data, 1 - rank.id(), 1 - rank.id());
  });
  CHECK(report.cycles <= late + 8192 * 11 / 10);
}

TEST_CASE("a body that was pulled goes on while its sender computes") {
  run("mesh:2", [](Rank& rank) {
    Numbers data(8192);
    if (rank.id() == 1) {
      rank.world().receive(data, 0);
      CHECK(rank.now() < 9000);
      return;
    }
    Request send = rank.world().isend(data, 1);
    rank.compute(100);
    rank.poll();
    rank.compute(20'000);
    send.wait();
  });
}

TEST_CASE("many bodies of mixed lengths share the keys") {
  run("mesh:2", [](Rank& rank) {
    std::vector<Numbers> data;
    std::vector<Request> requests;
    const auto message = [](int i) { return numbers(300 + i * 2777 % 9000, i); };
    if (rank.id() == 1) rank.world().probe(0, 19);
    for (int i = 0; i < 20; ++i) {
      data.push_back(rank.id() == 0 ? message(i) : Numbers(message(i).size()));
      requests.push_back(rank.id() == 0 ? rank.world().isend(data.back(), 1, i)
                                        : rank.world().ireceive(data.back(), 0, i));
    }
    wait_all(requests);
    for (int i = 0; i < 20; ++i) CHECK(data[i] == message(i));
  });
}

TEST_CASE("bad destinations and tags are refused and harm nothing") {
  run("mesh:2", [](Rank& rank) {
    auto& world = rank.world();
    Numbers data{rank.id()};
    const int peer = 1 - rank.id();
    CHECK_THAT(failure_of<BadInput>([&] { world.send(data, 2); }),
               ContainsSubstring("destination 2 is outside communicator 0"));
    CHECK_THROWS_AS(world.send(data, kAnySource), BadInput);
    CHECK_THROWS_AS(world.send(data, peer, kAnyTag), BadInput);
    CHECK_THROWS_AS(world.receive(data, -2), BadInput);
    CHECK_THROWS_AS(world.send_receive_replace(data, 7, peer), BadInput);
    CHECK_THROWS_AS(world.send_receive_replace(data, peer, 7), BadInput);
    world.send_receive_replace(data, peer, peer);
    CHECK(data == Numbers{peer});
  });
}

TEST_CASE("the checker catches a buffer that changes while it is sent") {
  const auto program = [](Rank& rank) {
    std::vector<std::uint8_t> data(8000);
    if (rank.id() == 1) {
      rank.world().receive(data, 0);
      return;
    }
    Request send = rank.world().isend(data, 1);
    data[7000] = 1;
    send.wait();
  };
  CHECK_THAT(failure_of<Mismatch>("mesh:2", program),
             ContainsSubstring("wrong at byte 7000: expected 0x00, actual 0x01"));
  CHECK_NOTHROW(run("mesh:2", program, {.check = false}));
}

TEST_CASE("a short message that nobody receives is reported") {
  const auto program = [](Rank& rank) {
    Numbers data{1, 2};
    if (rank.id() == 1) {
      for (const int tag : {4, 5, 6}) rank.world().send(data, 0, tag);
    } else {
      rank.world().receive(data, 1, 4);
    }
  };
  CHECK(failure_of<Mismatch>("mesh:2", program) ==
        "rank 0 returned without receiving the 16 bytes that rank 1 sent it with tag 5 on "
        "communicator 0; in all, 2 messages were never received");
  CHECK_NOTHROW(run("mesh:2", program, {.check = false}));
}

TEST_CASE("collectives that a peer has not begun leave keys for its longest message") {
  const auto program = [](Rank& rank) {
    auto& world = rank.world();
    constexpr std::size_t kSliceNumbers = 128;
    std::vector<Numbers> messages(3, Numbers(60 * kSliceNumbers));
    std::vector<Numbers> vectors(3, Numbers(300, rank.id()));
    Numbers longest(64 * kSliceNumbers);
    std::vector<Request> transfers;
    std::vector<Request> broadcasts;
    const auto broadcast = [&](Numbers& data) {
      broadcasts.push_back(world.nonblocking().broadcast(data, 1, {"binomial"}));
    };
    if (rank.id() == 0) {
      // Each broadcast's offer takes a key just above those of a message.
      rank.compute(2000);
      for (int i = 0; i < 3; ++i) {
        transfers.push_back(world.ireceive(messages[i], 1));
        broadcast(vectors[i]);
      }
      wait_all(transfers);
      world.receive(longest, 1);
    } else {
      for (auto& message : messages) transfers.push_back(world.isend(message, 0));
      wait_all(transfers);
      world.send(longest, 0);
      for (auto& data : vectors) broadcast(data);
    }
    wait_all(broadcasts);
    CHECK(vectors == std::vector(3, Numbers(300, 1)));
  };
  run("mesh:2", program, {.bytes_to_push = 64});
}

TEST_CASE("a reserved message is hidden from wildcards until its own receive") {
  const auto program = [](Rank& rank) {
    auto& world = rank.world();
    Numbers data{0};
    if (rank.id() == 1) {
      for (; data[0] < 3; ++data[0]) world.send(data, 0, 4);
      return;
    }
    const Reservation first = world.reserve(world.probe());
    world.receive(data, kAnySource, 4);
    CHECK(data[0] == 1);
    world.probe();
    world.ireceive(data, first).wait();
    CHECK(data[0] == 0);
    CHECK_THROWS_AS(world.ireceive(data, first).wait(), BadInput);
    world.receive(data, 1, kAnyTag);
    CHECK(data[0] == 2);
    CHECK(!world.iprobe());
  };
  run("mesh:2", program);
}
