// Rank 0 broadcasts a scene of spheres, every rank traces its rows, and rank 0 writes the picture
// to the PPM file that the first argument names, or to spheres.ppm.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "example.h"

namespace {

constexpr int kWidth = 160;
constexpr int kHeight = 96;
constexpr int kRowBytes = 3 * kWidth;
constexpr int kReflections = 3;

struct Vec {
  double x, y, z;

  Vec operator+(Vec other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec operator-(Vec other) const { return *this + other * -1; }
  Vec operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double dot(Vec other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

struct Sphere {
  Vec center;
  Vec color;
  double radius;
  float shine;
};

using Scene = std::vector<Sphere>;

MPI_Datatype sphere_type() {
  const std::array lengths{3, 3, 1, 1};
  const std::array<MPI_Aint, 4> offsets{offsetof(Sphere, center), offsetof(Sphere, color),
                                        offsetof(Sphere, radius), offsetof(Sphere, shine)};
  const std::array types{MPI_DOUBLE, MPI_DOUBLE, MPI_DOUBLE, MPI_FLOAT};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(4, lengths.data(), offsets.data(), types.data(), &type);
  MPI_Type_commit(&type);
  return type;
}

void broadcast(Scene& scene) {
  auto spheres = static_cast<int>(scene.size());
  MPI_Bcast(&spheres, 1, MPI_INT, 0, MPI_COMM_WORLD);
  scene.resize(spheres);
  MPI_Datatype type = sphere_type();
  MPI_Bcast(scene.data(), spheres, type, 0, MPI_COMM_WORLD);
  MPI_Type_free(&type);
}

struct Hit {
  const Sphere* sphere = nullptr;
  double distance = INFINITY;
};

Hit first_hit(const Scene& scene, Vec from, Vec direction) {
  Hit hit;
  for (const Sphere& sphere : scene) {
    const Vec to_center = sphere.center - from;
    const double along = to_center.dot(direction);
    const double square = sphere.radius * sphere.radius - to_center.dot(to_center) + along * along;
    if (square < 0) continue;
    const double distance = along - std::sqrt(square);
    if (distance > 1e-6 && distance < hit.distance) hit = {&sphere, distance};
  }
  return hit;
}

Vec trace(const Scene& scene, Vec from, Vec direction, int reflections) {
  const Hit hit = first_hit(scene, from, direction);
  if (hit.sphere == nullptr) return Vec{0.7, 0.8, 1} * (1 - direction.y / 2);
  const Vec point = from + direction * hit.distance;
  const Vec normal = (point - hit.sphere->center).unit();
  const Vec sun = Vec{-1, 2, -1}.unit();
  const bool in_shadow = first_hit(scene, point, sun).sphere != nullptr;
  const Vec matt =
      hit.sphere->color * (0.2 + (in_shadow ? 0 : 0.8 * std::max(normal.dot(sun), 0.0)));
  if (reflections == 0) return matt;
  const Vec mirrored =
      trace(scene, point, direction - normal * (2 * direction.dot(normal)), reflections - 1);
  return matt * (1 - hit.sphere->shine) + mirrored * hit.sphere->shine;
}

std::vector<unsigned char> render(const Scene& scene, int first_row, int rows) {
  std::vector<unsigned char> pixels;
  for (int row = first_row; row < first_row + rows; ++row) {
    for (int column = 0; column < kWidth; ++column) {
      const Vec direction = Vec{column - kWidth / 2.0, kHeight / 2.0 - row, kWidth}.unit();
      const Vec color = trace(scene, {0, 0, 0}, direction, kReflections);
      for (const double part : {color.x, color.y, color.z}) {
        pixels.push_back(static_cast<unsigned char>(255 * std::min(part, 1.0)));
      }
    }
  }
  return pixels;
}

void write_picture(const char* path, const std::vector<unsigned char>& pixels) {
  FILE* file = fopen(path, "wb");
  require(file != nullptr, "to be able to create the picture's file");
  fprintf(file, "P6\n%d %d\n255\n", kWidth, kHeight);
  const bool is_whole = fwrite(pixels.data(), 1, pixels.size(), file) == pixels.size();
  require(fclose(file) == 0 && is_whole, "to be able to write the picture");
  printf("wrote %s, %d x %d pixels\n", path, kWidth, kHeight);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);

  Scene scene;
  if (rank == 0) {
    scene = {{{0, -1001, 0}, {0.8, 0.8, 0.7}, 1000, 0.1F},
             {{0, 0, 7}, {0.9, 0.2, 0.2}, 1, 0.3F},
             {{-2, -0.3, 6.5}, {0.2, 0.7, 0.3}, 0.7, 0.2F},
             {{1.8, -0.2, 6}, {0.9, 0.9, 0.9}, 0.8, 0.8F}};
  }
  broadcast(scene);

  int *counts, *starts;
  share_out(kHeight, size_of(MPI_COMM_WORLD), &counts, &starts);
  const auto own = render(scene, starts[rank], counts[rank]);
  std::vector<unsigned char> picture(rank == 0 ? kHeight * kRowBytes : 0);
  MPI_Datatype row = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(kRowBytes, MPI_UNSIGNED_CHAR, &row);
  MPI_Type_commit(&row);
  MPI_Gatherv(own.data(), counts[rank], row, picture.data(), counts, starts, row, 0,
              MPI_COMM_WORLD);
  MPI_Type_free(&row);

  if (rank == 0) {
    require(picture == render(scene, 0, kHeight), "the picture that one rank traces alone");
    write_picture(argc > 1 ? argv[1] : "spheres.ppm", picture);
  }
  free(counts);
  free(starts);
  return MPI_Finalize();
}
