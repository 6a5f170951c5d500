// Plans roads between towns: generates a map, links each town to its nearest neighbours, and finds the
// cheapest network that connects them all and the shortest routes across it.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <queue>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace {

constexpr int TownCount = 30000;
constexpr int MapSize = 100000;
constexpr int CellSize = 1000;
constexpr size_t RoadsPerTown = 4;
constexpr int TripCount = 100;

struct Town {
  std::string name;
  int x, y;
};

struct Road {
  int length, from, to;
  bool operator<(const Road &other) const {
    return std::tie(length, from, to) < std::tie(other.length, other.from, other.to);
  }
};

struct Route {
  int length = 0;
  std::vector<int> towns;
};

int distance(const Town &a, const Town &b) {
  double dx = a.x - b.x, dy = a.y - b.y;
  return static_cast<int>(std::sqrt(dx * dx + dy * dy)) + 1;
}

std::vector<Town> foundTowns(std::mt19937 &random) {
  const std::vector<std::string> syllables = {"al", "bur", "cas", "dor", "el",  "fen", "gar", "hol",
                                              "in", "kel", "lum", "mor", "nes", "or",  "wick"};
  std::unordered_set<std::string> taken;
  std::vector<Town> towns;
  while (towns.size() < TownCount) {
    std::string name;
    for (auto count = 2 + random() % 4; count > 0; --count)
      name += syllables[random() % syllables.size()];
    name[0] += 'A' - 'a';
    if (taken.insert(name).second)
      towns.push_back({name, static_cast<int>(random() % MapSize), static_cast<int>(random() % MapSize)});
  }
  return towns;
}

// Looks for each town's neighbours in the nine grid cells around it.
std::set<Road> surveyRoads(const std::vector<Town> &towns) {
  std::map<std::pair<int, int>, std::vector<int>> cells;
  for (int town = 0; town < TownCount; ++town)
    cells[{towns[town].x / CellSize, towns[town].y / CellSize}].push_back(town);

  std::set<Road> roads;
  for (int town = 0; town < TownCount; ++town) {
    std::vector<Road> candidates;
    for (int dx = -1; dx <= 1; ++dx)
      for (int dy = -1; dy <= 1; ++dy)
        for (int other : cells[{towns[town].x / CellSize + dx, towns[town].y / CellSize + dy}])
          if (other != town)
            candidates.push_back(
                {distance(towns[town], towns[other]), std::min(town, other), std::max(town, other)});
    std::stable_sort(candidates.begin(), candidates.end());
    candidates.resize(std::min(candidates.size(), RoadsPerTown));
    roads.insert(candidates.begin(), candidates.end());
  }
  return roads;
}

// Kruskal's minimum spanning forest.
long cheapestNetwork(const std::set<Road> &roads) {
  std::vector<int> parent(TownCount);
  std::iota(parent.begin(), parent.end(), 0);
  auto root = [&](int town) {
    while (parent[town] != town)
      town = parent[town] = parent[parent[town]];
    return town;
  };
  long total = 0;
  for (const Road &road : roads)
    if (int from = root(road.from), to = root(road.to); from != to) {
      parent[from] = to;
      total += road.length;
    }
  return total;
}

// Dijkstra's shortest path. The route is empty if there is none.
Route shortestRoute(const std::vector<std::vector<Road>> &exits, int start, int goal) {
  std::vector<int> best(TownCount, std::numeric_limits<int>::max()), previous(TownCount, -1);
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> frontier;
  frontier.emplace(best[start] = 0, start);
  while (!frontier.empty()) {
    auto [length, town] = frontier.top();
    frontier.pop();
    if (town == goal) {
      Route route{length, {}};
      for (int stop = goal; stop >= 0; stop = previous[stop])
        route.towns.push_back(stop);
      std::reverse(route.towns.begin(), route.towns.end());
      return route;
    }
    if (length > best[town])
      continue;
    for (const Road &road : exits[town])
      if (length + road.length < best[road.to]) {
        previous[road.to] = town;
        frontier.emplace(best[road.to] = length + road.length, road.to);
      }
  }
  return {};
}

} // namespace

int main() {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run must print the same
  const std::vector<Town> towns = foundTowns(random);
  const std::set<Road> roads = surveyRoads(towns);
  std::printf("%zu towns, %zu roads; the cheapest network is %ld long\n", towns.size(), roads.size(),
              cheapestNetwork(roads));

  std::vector<std::vector<Road>> exits(TownCount);
  for (const Road &road : roads) {
    exits[road.from].push_back(road);
    exits[road.to].push_back({road.length, road.to, road.from});
  }

  Route longest;
  std::unordered_map<std::string, int> visits;
  for (int trip = 0; trip < TripCount; ++trip) {
    int start = random() % TownCount, goal = random() % TownCount;
    Route route = shortestRoute(exits, start, goal);
    for (int town : route.towns)
      ++visits[towns[town].name];
    if (route.length > longest.length)
      longest = std::move(route);
  }
  std::printf("Longest of %d trips: %s to %s, %d long, through %zu towns\n", TripCount,
              towns[longest.towns.front()].name.c_str(), towns[longest.towns.back()].name.c_str(),
              longest.length, longest.towns.size());

  std::vector<std::pair<std::string, int>> busiest(visits.begin(), visits.end());
  std::stable_sort(busiest.begin(), busiest.end(), [](const auto &a, const auto &b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  busiest.resize(3);
  for (const auto &[name, count] : busiest)
    std::printf("%s lies on %d of them\n", name.c_str(), count);
}
